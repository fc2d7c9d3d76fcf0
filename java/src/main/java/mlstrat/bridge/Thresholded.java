package mlstrat.bridge;

import mulan.classifier.MultiLabelLearner;
import mulan.classifier.MultiLabelOutput;
import weka.core.Instance;

/** Predicts the labels whose confidence reaches a threshold. */
public final class Thresholded extends Wrapper {
  private static final long serialVersionUID = 1L;

  private final double threshold;

  /** Replaces the learner's own bipartition. */
  public Thresholded(MultiLabelLearner learner, double threshold) {
    super(learner);
    this.threshold = threshold;
  }

  @Override
  protected MultiLabelOutput makePredictionInternal(Instance instance) throws Exception {
    return new MultiLabelOutput(confidences(instance), threshold);
  }
}
