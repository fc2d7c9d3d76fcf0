package mlstrat.bridge;

import de.bwaldvogel.liblinear.Feature;
import de.bwaldvogel.liblinear.FeatureNode;
import de.bwaldvogel.liblinear.Linear;
import de.bwaldvogel.liblinear.Model;
import de.bwaldvogel.liblinear.Problem;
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
 * first label goes the usual way, and the others reuse the feature vectors that it produced. The
 * labels must be declared {0,1} and have no missing values, as those of a {@link DataTable}.
 */
public final class FastBinaryRelevance extends TransformationBasedMultiLabelLearner {
  private static final long serialVersionUID = 1L;

  private BinaryRelevanceTransformation transformation;
  private FirstLabel first;
  private Model[] models;

  /** Uses this classifier's options. */
  public FastBinaryRelevance(LibLINEAR base) {
    super(base);
  }

  @Override
  protected void buildInternal(MultiLabelInstances train) throws Exception {
    transformation = new BinaryRelevanceTransformation(train);
    first = new FirstLabel();
    first.setOptions(((LibLINEAR) baseClassifier).getOptions());
    first.buildClassifier(transformation.transformInstances(0));

    // In a small sample, many rare labels are on the same rows, or on none.
    BitSet[] positives = positiveRows(train.getDataSet());
    Map<BitSet, Model> trained = new HashMap<>(Map.of(positives[0], first.getModel()));
    models = new Model[numLabels];
    for (int label = 0; label < numLabels; label++) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      models[label] = trained.computeIfAbsent(positives[label], first::trainAnother);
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
    first.distributionForInstance(transformation.transformInstance(instance, 0));
    boolean[] bipartition = new boolean[numLabels];
    double[] confidences = new double[numLabels];
    for (int label = 0; label < numLabels; label++) {
      double[] distribution = first.distributionOfLastRow(models[label]);
      bipartition[label] = distribution[1] >= distribution[0];
      confidences[label] = distribution[1];
    }
    return new MultiLabelOutput(bipartition, confidences);
  }

  @Override
  public String globalInfo() {
    return "Binary Relevance over LibLINEAR that prepares the features once for all labels.";
  }

  /** Weka's LibLINEAR, which keeps the feature vectors that it hands to the solver. */
  private static final class FirstLabel extends LibLINEAR {
    private static final long serialVersionUID = 1L;

    private transient Problem problem;
    private transient Feature[] lastRow;

    @Override
    protected Problem getProblem(FeatureNode[][] rows, double[] classes, int width) {
      shareOnes(rows, width);
      problem = super.getProblem(rows, classes, width);
      return problem;
    }

    /**
     * The solver's time goes into fetching nodes. Text data has one value, 1, and with one node per
     * feature they all stay in the processor's cache.
     */
    private static void shareOnes(FeatureNode[][] rows, int width) {
      FeatureNode[] ones = new FeatureNode[width + 1];
      for (int index = 1; index <= width; index++) {
        ones[index] = new FeatureNode(index, 1);
      }
      for (FeatureNode[] row : rows) {
        for (int i = 0; i < row.length; i++) {
          if (row[i].getValue() == 1) {
            row[i] = ones[row[i].getIndex()];
          }
        }
      }
    }

    @Override
    protected FeatureNode[] instanceToArray(Instance instance) throws Exception {
      FeatureNode[] row = super.instanceToArray(instance);
      lastRow = row;
      return row;
    }

    Model trainAnother(BitSet positives) {
      for (int row = 0; row < problem.l; row++) {
        problem.y[row] = positives.get(row) ? 1 : 0;
      }
      return Linear.train(problem, getParameters());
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
