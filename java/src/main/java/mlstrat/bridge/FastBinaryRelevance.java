package mlstrat.bridge;

import de.bwaldvogel.liblinear.Feature;
import de.bwaldvogel.liblinear.FeatureNode;
import de.bwaldvogel.liblinear.Linear;
import de.bwaldvogel.liblinear.Model;
import de.bwaldvogel.liblinear.Problem;
import de.bwaldvogel.liblinear.SharedFeatures;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import mulan.classifier.MultiLabelOutput;
import mulan.classifier.transformation.TransformationBasedMultiLabelLearner;
import mulan.data.MultiLabelInstances;
import mulan.transformations.BinaryRelevanceTransformation;
import weka.classifiers.functions.LibLINEAR;
import weka.core.Instance;
import weka.core.Instances;

/**
 * Binary Relevance over LibLINEAR, with the same predictions as Mulan's, bit for bit.
 *
 * <p>Mulan removes the labels, replaces missing values, encodes nominal attributes and normalises
 * once per label, in training and for every test row. None of that depends on the label. Here the
 * same filters run once, and all labels share the feature vectors that come out of them. The
 * labels must be declared {0,1} and have no missing values, as those of a {@link DataTable}.
 */
public final class FastBinaryRelevance extends TransformationBasedMultiLabelLearner {
  private static final long serialVersionUID = 1L;

  private BinaryRelevanceTransformation transformation;
  private Encoder encoder;
  private Model[] models;

  /** Uses this classifier's options. */
  public FastBinaryRelevance(LibLINEAR base) {
    super(base);
  }

  @Override
  protected void buildInternal(MultiLabelInstances train) throws Exception {
    encoder = new Encoder();
    encoder.setOptions(((LibLINEAR) baseClassifier).getOptions());
    Instances firstLabel = new BinaryRelevanceTransformation(train).transformInstances(0);
    // A transformation keeps its rows, and a saved model needs none.
    Instances header = new Instances(train.getDataSet(), 0);
    transformation =
        new BinaryRelevanceTransformation(
            new MultiLabelInstances(header, train.getLabelsMetaData()));
    // The base itself checks the data, so that a refusal names a class that the user knows.
    baseClassifier.getCapabilities().testWithFail(firstLabel);
    encoder.setDoNotCheckCapabilities(true);
    SharedFeatures features = encoder.encode(firstLabel);

    // In a small sample, many rare labels are on the same rows, or on none.
    BitSet[] positives = positiveRows(train.getDataSet());
    Map<BitSet, Model> trained = new HashMap<>();
    models = new Model[numLabels];
    for (int label = 0; label < numLabels; label++) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      models[label] = trained.computeIfAbsent(positives[label], features::train);
    }
  }

  private BitSet[] positiveRows(Instances data) {
    BitSet[] positives = new BitSet[numLabels];
    for (int label = 0; label < numLabels; label++) {
      positives[label] = new BitSet();
    }
    for (int row = 0; row < data.numInstances(); row++) {
      double[] cells = data.instance(row).toDoubleArray();
      for (int label = 0; label < numLabels; label++) {
        positives[label].set(row, cells[labelIndices[label]] == 1);
      }
    }
    return positives;
  }

  @Override
  protected MultiLabelOutput makePredictionInternal(Instance instance) throws Exception {
    encoder.distributionForInstance(transformation.transformInstance(instance, 0));
    boolean[] bipartition = new boolean[numLabels];
    double[] confidences = new double[numLabels];
    for (int label = 0; label < numLabels; label++) {
      double[] distribution = encoder.distributionOfLastRow(models[label]);
      bipartition[label] = distribution[1] >= distribution[0];
      confidences[label] = distribution[1];
    }
    return new MultiLabelOutput(bipartition, confidences);
  }

  @Override
  public String globalInfo() {
    return "Binary Relevance over LibLINEAR that prepares the features once for all labels.";
  }

  /** Weka's LibLINEAR, run for its filters: it keeps the feature vectors meant for the solver. */
  private static final class Encoder extends LibLINEAR {
    private static final long serialVersionUID = 1L;

    private transient Problem problem;
    private transient Feature[] lastRow;

    SharedFeatures encode(Instances train) throws Exception {
      buildClassifier(train);
      return new SharedFeatures(problem, getParameters());
    }

    /** Leaves LibLINEAR two empty rows to train on, which still checks its options. */
    @Override
    protected Problem getProblem(FeatureNode[][] rows, double[] classes, int width) {
      problem = super.getProblem(rows, classes, width);
      return super.getProblem(new FeatureNode[2][0], new double[] {0, 1}, width);
    }

    @Override
    protected FeatureNode[] instanceToArray(Instance instance) throws Exception {
      FeatureNode[] row = super.instanceToArray(instance);
      lastRow = row;
      return row;
    }

    double[] distributionOfLastRow(Model model) {
      double[] distribution = new double[2];
      if (getProbabilityEstimates()) {
        double[] estimates = new double[2];
        Linear.predictProbability(model, lastRow, estimates);
        int[] classes = model.getLabels();
        for (int i = 0; i < classes.length; i++) {
          distribution[classes[i]] = estimates[i];
        }
      } else {
        distribution[(int) Linear.predict(model, lastRow)] = 1;
      }
      return distribution;
    }
  }
}
