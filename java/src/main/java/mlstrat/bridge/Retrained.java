package mlstrat.bridge;

import mulan.classifier.MultiLabelLearner;
import mulan.classifier.MultiLabelOutput;
import mulan.data.MultiLabelInstances;
import weka.core.Instance;

/**
 * A learner that Java cannot serialise once it is trained. It is saved untrained, with its training
 * rows, and trains again before the first prediction. Its seed makes that the same model.
 */
public final class Retrained extends Wrapper {
  private static final long serialVersionUID = 1L;

  private MultiLabelInstances rows;
  private transient MultiLabelLearner trained;

  /** Trains copies of this learner. */
  public Retrained(MultiLabelLearner learner) {
    super(learner);
  }

  @Override
  protected void buildInternal(MultiLabelInstances train) throws Exception {
    rows = train;
    trained = baseLearner.makeCopy();
    trained.build(rows);
  }

  @Override
  protected MultiLabelOutput makePredictionInternal(Instance instance) throws Exception {
    if (trained == null) {
      buildInternal(rows);
    }
    return trained.makePrediction(instance);
  }
}
