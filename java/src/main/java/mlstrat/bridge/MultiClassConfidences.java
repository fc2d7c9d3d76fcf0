package mlstrat.bridge;

import mulan.classifier.MultiLabelOutput;
import mulan.classifier.transformation.MultiClassLearner;
import mulan.data.MultiLabelInstances;
import mulan.transformations.RemoveAllLabels;
import mulan.transformations.multiclass.MultiClassTransformation;
import weka.classifiers.Classifier;
import weka.core.Instance;
import weka.core.Instances;

/**
 * Mulan's MultiClassLearner with the classes' probabilities as confidences. The original gives only
 * a ranking, in which ties are already broken by position.
 */
public final class MultiClassConfidences extends MultiClassLearner {
  private static final long serialVersionUID = 1L;

  private final MultiClassTransformation toClasses;
  private Instances classHeader;

  /** The transformation gives each training row one label, as its class. */
  public MultiClassConfidences(Classifier classifier, MultiClassTransformation transformation) {
    super(classifier, transformation);
    toClasses = transformation;
  }

  @Override
  protected void buildInternal(MultiLabelInstances train) throws Exception {
    Instances rows = toClasses.transformInstances(train);
    baseClassifier.buildClassifier(rows);
    classHeader = new Instances(rows, 0);
  }

  @Override
  protected MultiLabelOutput makePredictionInternal(Instance instance) throws Exception {
    Instance row = RemoveAllLabels.transformInstance(instance, labelIndices);
    row.setDataset(null);
    row.insertAttributeAt(row.numAttributes());
    row.setDataset(classHeader);
    return new MultiLabelOutput(baseClassifier.distributionForInstance(row));
  }
}
