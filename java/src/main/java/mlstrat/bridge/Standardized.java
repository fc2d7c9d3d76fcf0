package mlstrat.bridge;

import mulan.classifier.MultiLabelLearner;
import mulan.classifier.MultiLabelOutput;
import mulan.data.MultiLabelInstances;
import weka.core.Instance;
import weka.filters.Filter;
import weka.filters.unsupervised.attribute.Standardize;

/** A learner whose numeric features get mean 0 and deviation 1, by the training rows alone. */
public final class Standardized extends Wrapper {
  private static final long serialVersionUID = 1L;

  private final Standardize filter = new Standardize();

  /** Wraps a learner, such as MMP, that does not scale its input. */
  public Standardized(MultiLabelLearner learner) {
    super(learner);
  }

  @Override
  protected void buildInternal(MultiLabelInstances train) throws Exception {
    filter.setInputFormat(train.getDataSet());
    baseLearner.build(
        train.reintegrateModifiedDataSet(Filter.useFilter(train.getDataSet(), filter)));
  }

  @Override
  protected MultiLabelOutput makePredictionInternal(Instance instance) throws Exception {
    filter.input(instance);
    return baseLearner.makePrediction(filter.output());
  }
}
