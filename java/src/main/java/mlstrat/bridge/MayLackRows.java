package mlstrat.bridge;

import mulan.classifier.MultiLabelLearner;
import mulan.classifier.MultiLabelOutput;
import mulan.data.MultiLabelInstances;
import weka.core.Instance;

/** For a node of a hierarchy. If no training row reaches the node, it predicts no label. */
public final class MayLackRows extends Wrapper {
  private static final long serialVersionUID = 1L;

  private boolean hasRows;

  /** Wraps a learner that may refuse to train on nothing. */
  public MayLackRows(MultiLabelLearner learner) {
    super(learner);
  }

  @Override
  protected void buildInternal(MultiLabelInstances train) throws Exception {
    hasRows = train.getNumInstances() > 0;
    if (hasRows) {
      super.buildInternal(train);
    }
  }

  @Override
  protected MultiLabelOutput makePredictionInternal(Instance instance) throws Exception {
    if (hasRows) {
      return baseLearner.makePrediction(instance);
    }
    return new MultiLabelOutput(new double[numLabels], 0.5);
  }
}
