package mlstrat.learners;

import java.util.Arrays;
import mulan.classifier.MultiLabelLearnerBase;
import mulan.data.MultiLabelInstances;
import weka.core.TechnicalInformation;

/** What the learners of this package share. */
abstract class Learner extends MultiLabelLearnerBase {
  private static final long serialVersionUID = 1L;

  String[] labelNames;

  @Override
  protected final void buildInternal(MultiLabelInstances train) throws Exception {
    labelNames = new String[numLabels];
    Arrays.setAll(labelNames, label -> train.getDataSet().attribute(labelIndices[label]).name());
    learn(new Examples(train));
  }

  abstract void learn(Examples examples) throws Exception;

  @Override
  public TechnicalInformation getTechnicalInformation() {
    return new TechnicalInformation(TechnicalInformation.Type.MISC);
  }

  static void require(boolean holds, String message) {
    if (!holds) {
      throw new IllegalArgumentException(message);
    }
  }

  static void stopIfInterrupted() throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException("The training was interrupted.");
    }
  }
}
