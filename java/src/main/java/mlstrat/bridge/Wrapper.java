package mlstrat.bridge;

import mulan.classifier.MultiLabelLearner;
import mulan.classifier.meta.MultiLabelMetaLearner;
import mulan.data.MultiLabelInstances;
import weka.core.TechnicalInformation;

/** A learner that changes the input or the output of another. */
abstract class Wrapper extends MultiLabelMetaLearner {
  private static final long serialVersionUID = 1L;

  Wrapper(MultiLabelLearner learner) {
    super(learner);
  }

  @Override
  protected void buildInternal(MultiLabelInstances train) throws Exception {
    baseLearner.build(train);
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    return new TechnicalInformation(TechnicalInformation.Type.MISC);
  }

  @Override
  public String globalInfo() {
    return getClass().getSimpleName();
  }
}
