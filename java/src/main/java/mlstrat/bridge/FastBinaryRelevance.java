package mlstrat.bridge;

import de.bwaldvogel.liblinear.Feature;
import de.bwaldvogel.liblinear.Model;
import de.bwaldvogel.liblinear.SharedFeatures;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import mlstrat.bridge.fast.Labels;
import mlstrat.bridge.fast.RowEncoder;
import mulan.classifier.MultiLabelOutput;
import mulan.classifier.transformation.TransformationBasedMultiLabelLearner;
import mulan.data.MultiLabelInstances;
import mulan.transformations.BinaryRelevanceTransformation;
import weka.classifiers.functions.LibLINEAR;
import weka.core.Instance;

/**
 * Binary Relevance over LibLINEAR, with the same predictions as Mulan's, bit for bit.
 *
 * <p>Saved models name this class, its fields and its encoder. So it stays outside the package
 * {@code fast}, whose pieces it uses.
 */
public final class FastBinaryRelevance extends TransformationBasedMultiLabelLearner {
  private static final long serialVersionUID = 1L;

  private BinaryRelevanceTransformation transformation;
  private Encoder encoder;
  private Model[] models;

  /** Null in a model that 0.3.0 or earlier saved. */
  private String[] labelNames;

  /** Uses this classifier's options. */
  public FastBinaryRelevance(LibLINEAR base) {
    super(base);
  }

  @Override
  protected void buildInternal(MultiLabelInstances train) throws Exception {
    labelNames = Labels.names(train.getDataSet(), labelIndices);
    transformation = Labels.remover(train);
    encoder = new Encoder();
    SharedFeatures features = encoder.fit(baseClassifier, Labels.removed(train));

    // In a small sample, many rare labels are on the same rows, or on none.
    BitSet[] positives = Labels.positiveRows(train.getDataSet(), labelIndices);
    Map<BitSet, Model> trained = new HashMap<>();
    models = new Model[numLabels];
    for (int label = 0; label < numLabels; label++) {
      if (!trained.containsKey(positives[label])) {
        trained.put(positives[label], features.train(features.classesOf(positives[label])));
      }
      models[label] = trained.get(positives[label]);
    }
  }

  @Override
  protected MultiLabelOutput makePredictionInternal(Instance instance) throws Exception {
    Feature[] row = encoder.encode(transformation.transformInstance(instance, 0));
    boolean[] bipartition = new boolean[numLabels];
    double[] confidences = new double[numLabels];
    for (int label = 0; label < numLabels; label++) {
      double[] distribution = encoder.distribution(models[label], row, 2);
      bipartition[label] = distribution[1] >= distribution[0];
      confidences[label] = distribution[1];
    }
    return new MultiLabelOutput(bipartition, confidences);
  }

  @Override
  public String globalInfo() {
    return "Binary Relevance over LibLINEAR that prepares the features once for all labels.";
  }

  @Override
  public String toString() {
    if (!isModelInitialized()) {
      return globalInfo();
    }
    StringBuilder text = new StringBuilder(encoder.heading("Binary Relevance", "label"));
    for (int label = 0; label < numLabels; label++) {
      String name = labelNames == null ? "number " + (label + 1) : labelNames[label];
      text.append(encoder.describe("Label " + name, models[label], 1));
    }
    return text.toString();
  }

  private static final class Encoder extends RowEncoder {
    private static final long serialVersionUID = 1L;
  }
}
