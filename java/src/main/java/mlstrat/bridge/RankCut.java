package mlstrat.bridge;

import mulan.classifier.MultiLabelLearner;
import mulan.classifier.MultiLabelOutput;
import mulan.data.MultiLabelInstances;
import weka.core.Instance;

/**
 * RCut: predicts the same number of best-ranked labels for every row.
 *
 * <p>Mulan's own always takes two, or none if it is given a measure, and drops the ranking.
 */
public final class RankCut extends Wrapper {
  private static final long serialVersionUID = 1L;

  private final int wanted;
  private long top;

  /** With 0, the number is the training rows' mean number of labels, and at least one. */
  public RankCut(MultiLabelLearner learner, int wanted) {
    super(learner);
    this.wanted = wanted;
  }

  @Override
  protected void buildInternal(MultiLabelInstances train) throws Exception {
    top = wanted > 0 ? wanted : Math.max(1, Math.round(train.getCardinality()));
    super.buildInternal(train);
  }

  @Override
  protected MultiLabelOutput makePredictionInternal(Instance instance) throws Exception {
    MultiLabelOutput output = baseLearner.makePrediction(instance);
    if (!output.hasRanking()) {
      throw new IllegalStateException("the learner gives no ranking to cut");
    }
    boolean[] bipartition = new boolean[numLabels];
    for (int label = 0; label < numLabels; label++) {
      bipartition[label] = output.getRanking()[label] <= top;
    }
    return new Output(bipartition, output.getRanking(), output.getConfidences());
  }
}
