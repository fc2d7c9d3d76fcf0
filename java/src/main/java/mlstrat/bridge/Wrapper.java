package mlstrat.bridge;

import mulan.classifier.MultiLabelLearner;
import mulan.classifier.MultiLabelOutput;
import mulan.classifier.meta.MultiLabelMetaLearner;
import mulan.data.MultiLabelInstances;
import weka.core.Instance;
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

  /** The wrapped learner's confidences, for a threshold. */
  double[] confidences(Instance row) throws Exception {
    MultiLabelOutput output = baseLearner.makePrediction(row);
    if (!output.hasConfidences()) {
      throw new IllegalStateException("the learner gives no confidences to apply a threshold to");
    }
    return output.getConfidences();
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
