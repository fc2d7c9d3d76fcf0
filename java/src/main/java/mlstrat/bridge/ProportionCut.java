package mlstrat.bridge;

import java.util.stream.DoubleStream;
import mulan.classifier.MultiLabelLearner;
import mulan.classifier.MultiLabelOutput;
import mulan.data.MultiLabelInstances;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SerializedObject;

/** PCut: the highest threshold at which the training rows get as many labels as they have. */
public final class ProportionCut extends Wrapper {
  private static final long serialVersionUID = 1L;

  private double threshold;

  /** Replaces the learner's own bipartition. */
  public ProportionCut(MultiLabelLearner learner) {
    super(learner);
  }

  @Override
  protected void buildInternal(MultiLabelInstances train) throws Exception {
    // A deep copy, since Stacking corrupts the attributes that it trains on.
    Instances rows = (Instances) new SerializedObject(train.getDataSet()).getObject();
    super.buildInternal(train);
    DoubleStream.Builder measured = DoubleStream.builder();
    int positives = 0;
    for (Instance row : rows) {
      double[] confidences = confidences(Trained.withoutLabels(row, labelIndices));
      for (int label = 0; label < numLabels; label++) {
        if (!row.isMissing(labelIndices[label])) {
          measured.add(confidences[label]);
          positives += row.stringValue(labelIndices[label]).equals("1") ? 1 : 0;
        }
      }
    }
    // As in MEKA, equal confidences are all predicted, and 0 never is.
    double[] sorted = measured.build().sorted().toArray();
    threshold = positives == 0 ? Double.POSITIVE_INFINITY : sorted[sorted.length - positives];
    threshold = threshold == 0 ? Double.MIN_VALUE : threshold;
  }

  @Override
  protected MultiLabelOutput makePredictionInternal(Instance instance) throws Exception {
    return new MultiLabelOutput(confidences(instance), threshold);
  }
}
