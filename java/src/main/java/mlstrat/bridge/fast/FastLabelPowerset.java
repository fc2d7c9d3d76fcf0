package mlstrat.bridge.fast;

import de.bwaldvogel.liblinear.Feature;
import de.bwaldvogel.liblinear.SharedFeatures;
import java.util.BitSet;
import mulan.classifier.MultiLabelOutput;
import mulan.classifier.transformation.TransformationBasedMultiLabelLearner;
import mulan.data.MultiLabelInstances;
import mulan.transformations.BinaryRelevanceTransformation;
import weka.classifiers.functions.LibLINEAR;
import weka.core.Instance;

/** Label Powerset over LibLINEAR. A label's confidence is summed over the labelsets. */
public final class FastLabelPowerset extends TransformationBasedMultiLabelLearner {
  private static final long serialVersionUID = 1L;

  private final int seed;
  private String[] labelNames;
  private BinaryRelevanceTransformation remover;
  private RowEncoder encoder;
  private Powerset powerset;

  /** The seed decides between labelsets that are equally likely. */
  public FastLabelPowerset(LibLINEAR base, int seed) {
    super(base);
    this.seed = seed;
  }

  @Override
  protected void buildInternal(MultiLabelInstances train) throws Exception {
    labelNames = Labels.names(train.getDataSet(), labelIndices);
    remover = Labels.remover(train);
    encoder = new RowEncoder();
    SharedFeatures features = encoder.fit(baseClassifier, Labels.removed(train));
    BitSet[] positives = Labels.positiveRows(train.getDataSet(), labelIndices);
    powerset = new Powerset(encoder, features, positives, seed);
  }

  @Override
  protected MultiLabelOutput makePredictionInternal(Instance instance) throws Exception {
    Feature[] row = encoder.encode(remover.transformInstance(instance, 0));
    double[] distribution = powerset.distribution(row);
    boolean[] bipartition = new boolean[numLabels];
    powerset.likeliest(distribution).stream().forEach(label -> bipartition[label] = true);
    return new MultiLabelOutput(bipartition, powerset.confidences(distribution, numLabels));
  }

  @Override
  public String globalInfo() {
    return "Label Powerset over LibLINEAR that packs the rows once for all labelsets.";
  }

  @Override
  public String toString() {
    if (!isModelInitialized()) {
      return globalInfo();
    }
    return encoder.heading("Label Powerset", "labelset") + powerset.describe(labelNames);
  }
}
