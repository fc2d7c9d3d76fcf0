package mlstrat.bridge;

import mulan.classifier.MultiLabelOutput;

/** Any of the three outputs, the others null. Mulan's constructors allow only some mixtures. */
final class Output extends MultiLabelOutput {
  private final boolean[] bipartition;
  private final int[] ranking;
  private final double[] confidences;

  Output(boolean[] bipartition, int[] ranking, double[] confidences) {
    super(new int[0]);
    this.bipartition = bipartition;
    this.ranking = ranking;
    this.confidences = confidences;
  }

  @Override
  public boolean[] getBipartition() {
    return bipartition;
  }

  @Override
  public boolean hasBipartition() {
    return bipartition != null;
  }

  @Override
  public int[] getRanking() {
    return ranking;
  }

  @Override
  public boolean hasRanking() {
    return ranking != null;
  }

  @Override
  public double[] getConfidences() {
    return confidences;
  }

  @Override
  public boolean hasConfidences() {
    return confidences != null;
  }
}
