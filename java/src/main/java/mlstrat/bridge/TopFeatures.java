package mlstrat.bridge;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;
import mulan.classifier.MultiLabelLearner;
import mulan.classifier.MultiLabelOutput;
import mulan.data.MultiLabelInstances;
import mulan.dimensionalityReduction.BinaryRelevanceAttributeEvaluator;
import mulan.dimensionalityReduction.LabelPowersetAttributeEvaluator;
import mulan.dimensionalityReduction.MultiClassAttributeEvaluator;
import mulan.transformations.multiclass.CopyWeight;
import weka.attributeSelection.AttributeEvaluator;
import weka.attributeSelection.InfoGainAttributeEval;
import weka.core.Instance;
import weka.core.Instances;
import weka.filters.Filter;
import weka.filters.unsupervised.attribute.Remove;

/** A learner that gets only the features with the most information gain in its training rows. */
public final class TopFeatures extends Wrapper {
  private static final long serialVersionUID = 1L;

  /** Which of Mulan's evaluators turns several labels into one gain. */
  public enum Evaluator {
    BR_MAX,
    BR_MEAN,
    LP,
    COPY
  }

  private final int count;
  private final Evaluator evaluator;
  private final Remove selection = new Remove();
  private String[] names;

  /** Keeps this many features, or all if there are no more. */
  public TopFeatures(MultiLabelLearner learner, int count, Evaluator evaluator) {
    super(learner);
    this.count = count;
    this.evaluator = evaluator;
  }

  @Override
  protected void buildInternal(MultiLabelInstances train) throws Exception {
    Instances rows = train.getDataSet();
    int[] best = Arrays.stream(bestFirst(train)).limit(count).toArray();
    names = Arrays.stream(best).mapToObj(at -> rows.attribute(at).name()).toArray(String[]::new);
    selection.setAttributeIndicesArray(
        IntStream.concat(Arrays.stream(best), Arrays.stream(labelIndices)).sorted().toArray());
    selection.setInvertSelection(true);
    selection.setInputFormat(rows);
    baseLearner.build(train.reintegrateModifiedDataSet(Filter.useFilter(rows, selection)));
  }

  /** The features' positions. Of two with equal gain, the earlier comes first. */
  private int[] bestFirst(MultiLabelInstances train) throws Exception {
    // The evaluators number the features as if there were no labels between them.
    int[] features = Arrays.stream(featureIndices).sorted().toArray();
    AttributeEvaluator trained = trainedEvaluator(train);
    double[] gains = new double[features.length];
    for (int feature = 0; feature < gains.length; feature++) {
      gains[feature] = trained.evaluateAttribute(feature);
    }
    return IntStream.range(0, gains.length)
        .boxed()
        .sorted(Comparator.comparingDouble(feature -> -gains[feature]))
        .mapToInt(feature -> features[feature])
        .toArray();
  }

  private AttributeEvaluator trainedEvaluator(MultiLabelInstances train) {
    if (train.getDataSet().checkForStringAttributes()) {
      throw new IllegalArgumentException("Cannot handle string attributes");
    }
    InfoGainAttributeEval gain = new InfoGainAttributeEval();
    gain.setDoNotCheckCapabilities(true); // It counts row weights, but does not declare that.
    if (evaluator == Evaluator.BR_MAX) {
      return new BinaryRelevanceAttributeEvaluator(gain, train, "max", "none", "eval");
    }
    if (evaluator == Evaluator.BR_MEAN) {
      return new BinaryRelevanceAttributeEvaluator(gain, train, "avg", "none", "eval");
    }
    if (train.getDataSet().stream().anyMatch(train::hasMissingLabels)) {
      throw new IllegalArgumentException(
          "this evaluator would take unmeasured labels for negatives. Use select_by=br_max");
    }
    if (evaluator == Evaluator.LP) {
      return new LabelPowersetAttributeEvaluator(gain, train);
    }
    return new MultiClassAttributeEvaluator(gain, new CopyWeight(), train);
  }

  @Override
  protected MultiLabelOutput makePredictionInternal(Instance instance) throws Exception {
    selection.input(instance);
    return baseLearner.makePrediction(selection.output());
  }

  /** The selected features, the best first. */
  String[] names() {
    return names.clone();
  }
}
