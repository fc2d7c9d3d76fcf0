package mlstrat.bridge;

import mulan.evaluation.measure.MicroAUC;

/** Mulan's micro-averaged AUC. The original calls a method that Weka no longer has. */
public final class MicroAuc extends MicroAUC {
  private static final long serialVersionUID = 2L;

  private final RocCurve curve = new RocCurve();

  /** A measure for data with this many labels. */
  public MicroAuc(int numLabels) {
    super(numLabels);
  }

  @Override
  protected void updateConfidence(double[] confidences, boolean[] truth) {
    for (int label = 0; label < numOfLabels; label++) {
      curve.add(confidences[label], truth[label]);
    }
  }

  @Override
  public void reset() {
    curve.clear();
  }

  @Override
  public double getValue() {
    return curve.area();
  }
}
