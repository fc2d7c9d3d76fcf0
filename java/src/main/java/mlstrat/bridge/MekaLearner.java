package mlstrat.bridge;

import java.util.Arrays;
import java.util.stream.IntStream;
import mulan.classifier.MultiLabelOutput;
import mulan.classifier.transformation.TransformationBasedMultiLabelLearner;
import mulan.data.MultiLabelInstances;
import weka.classifiers.Classifier;
import weka.core.Instance;
import weka.core.Instances;
import weka.filters.Filter;
import weka.filters.unsupervised.attribute.Reorder;

/** One of MEKA's classifiers as a Mulan learner. A confidence of 0.5 or more is a positive. */
public final class MekaLearner extends TransformationBasedMultiLabelLearner {
  private static final long serialVersionUID = 1L;

  private final Reorder labelsFirst = new Reorder();

  /** What divides each label's output. A model of release 0.2.0 has none, and keeps its outputs. */
  private double[] mostVotes;

  /** Trains this multi-label classifier itself. */
  public MekaLearner(Classifier classifier) {
    super(classifier);
  }

  @Override
  protected void buildInternal(MultiLabelInstances train) throws Exception {
    labelsFirst.setAttributeIndicesArray(
        IntStream.concat(Arrays.stream(labelIndices), Arrays.stream(featureIndices)).toArray());
    labelsFirst.setInputFormat(train.getDataSet());
    baseClassifier.buildClassifier(inMekasTerms(Filter.useFilter(train.getDataSet(), labelsFirst)));
    mostVotes = new double[numLabels];
    for (int label = 0; label < numLabels; label++) {
      mostVotes[label] = MekaVotes.most(baseClassifier, label, numLabels);
    }
  }

  @Override
  protected MultiLabelOutput makePredictionInternal(Instance instance) throws Exception {
    labelsFirst.input(instance);
    Instance row = labelsFirst.output();
    inMekasTerms(row.dataset());
    // MEKA's own evaluation hides the labels with zeros, and its chains rely on that.
    for (int label = 0; label < numLabels; label++) {
      row.setValue(label, 0);
    }
    double[] confidences = Arrays.copyOf(baseClassifier.distributionForInstance(row), numLabels);
    for (int label = 0; mostVotes != null && label < numLabels; label++) {
      confidences[label] = mostVotes[label] == 0 ? 0 : confidences[label] / mostVotes[label];
    }
    return new MultiLabelOutput(confidences, 0.5);
  }

  private Instances inMekasTerms(Instances data) {
    data.setRelationName("data: -C " + numLabels);
    data.setClassIndex(numLabels);
    return data;
  }

  @Override
  public String globalInfo() {
    return "Runs one of MEKA's multi-label classifiers.";
  }
}
