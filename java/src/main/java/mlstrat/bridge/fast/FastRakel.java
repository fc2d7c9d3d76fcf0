package mlstrat.bridge.fast;

import de.bwaldvogel.liblinear.Feature;
import de.bwaldvogel.liblinear.SharedFeatures;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.Random;
import java.util.Set;
import mulan.classifier.MultiLabelOutput;
import mulan.classifier.transformation.TransformationBasedMultiLabelLearner;
import mulan.data.MultiLabelInstances;
import mulan.transformations.BinaryRelevanceTransformation;
import weka.classifiers.functions.LibLINEAR;
import weka.core.Instance;

/**
 * RAkEL over Label Powerset over LibLINEAR. Mulan's class copies the data for each subset, and a
 * test row too, with no place to step in. This one draws the same subsets and encodes once.
 */
public final class FastRakel extends TransformationBasedMultiLabelLearner {
  private static final long serialVersionUID = 1L;

  private final int models;
  private final int subsetSize;
  private final double threshold;
  private final int seed;
  private BinaryRelevanceTransformation remover;
  private RowEncoder encoder;
  private int[][] subsets;
  private Powerset[] powersets;

  /** The labels must have at least as many subsets of this size as there are models. */
  public FastRakel(LibLINEAR base, int models, int subsetSize, double threshold, int seed) {
    super(base);
    this.models = models;
    this.subsetSize = subsetSize;
    this.threshold = threshold;
    this.seed = seed;
  }

  @Override
  protected void buildInternal(MultiLabelInstances train) throws Exception {
    if (subsetSize >= numLabels) {
      throw new IllegalArgumentException("RAkEL needs subsets of fewer labels than the data has");
    }
    remover = Labels.remover(train);
    encoder = new RowEncoder();
    SharedFeatures features = encoder.fit(baseClassifier, Labels.removed(train));
    BitSet[] positives = Labels.positiveRows(train.getDataSet(), labelIndices);
    subsets = distinctSubsets();
    powersets = new Powerset[models];
    for (int model = 0; model < models; model++) {
      BitSet[] chosen = new BitSet[subsetSize];
      for (int place = 0; place < subsetSize; place++) {
        chosen[place] = positives[subsets[model][place]];
      }
      powersets[model] = new Powerset(encoder, features, chosen, seed);
    }
  }

  private int[][] distinctSubsets() {
    Random random = new Random(seed);
    Set<BitSet> drawn = new LinkedHashSet<>();
    while (drawn.size() < models) {
      BitSet subset = new BitSet();
      while (subset.cardinality() < subsetSize) {
        subset.set(random.nextInt(numLabels));
      }
      drawn.add(subset);
    }
    return drawn.stream().map(subset -> subset.stream().toArray()).toArray(int[][]::new);
  }

  @Override
  protected MultiLabelOutput makePredictionInternal(Instance instance) throws Exception {
    Feature[] row = encoder.encode(remover.transformInstance(instance, 0));
    double[] votes = new double[numLabels];
    int[] voters = new int[numLabels];
    for (int model = 0; model < models; model++) {
      BitSet predicted = powersets[model].likeliest(powersets[model].distribution(row));
      for (int place = 0; place < subsetSize; place++) {
        int label = subsets[model][place];
        voters[label]++;
        if (predicted.get(place)) {
          votes[label]++;
        }
      }
    }
    double[] confidences = new double[numLabels];
    for (int label = 0; label < numLabels; label++) {
      // A label that is in no subset has no votes either.
      confidences[label] = votes[label] / Math.max(voters[label], 1);
    }
    return new MultiLabelOutput(confidences, threshold);
  }

  @Override
  public String globalInfo() {
    return "RAkEL over LibLINEAR that prepares the features once for all subsets.";
  }
}
