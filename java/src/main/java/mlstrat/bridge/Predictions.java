package mlstrat.bridge;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import mulan.classifier.MultiLabelLearner;
import mulan.classifier.MultiLabelOutput;
import mulan.data.InvalidDataFormatException;
import mulan.data.MultiLabelInstances;
import mulan.evaluation.Evaluator;
import mulan.evaluation.measure.MacroAverageMeasure;
import mulan.evaluation.measure.MeanAverageInterpolatedPrecision;
import mulan.evaluation.measure.Measure;

/**
 * What a learner predicted for one test set, beside the truth.
 *
 * <p>Mulan's Evaluator hides the labels and asks for each prediction. It would also swallow the
 * failure of a measure and report a perfect score, so measures are fed from here instead.
 */
public final class Predictions {
  private final List<MultiLabelOutput> outputs = new ArrayList<>();
  private final List<boolean[]> truths = new ArrayList<>();

  private Predictions() {}

  /** Trains and predicts on a thread of its own, so that the caller stays free to give up. */
  public static Future<Predictions> start(
      MultiLabelLearner learner, MultiLabelInstances train, MultiLabelInstances test) {
    FutureTask<Predictions> task = new FutureTask<>(() -> make(learner, train, test));
    Thread thread = new Thread(task, "mlstrat-fold");
    thread.setDaemon(true);
    thread.setContextClassLoader(Predictions.class.getClassLoader());
    thread.start();
    return task;
  }

  static Predictions make(
      MultiLabelLearner learner, MultiLabelInstances train, MultiLabelInstances test)
      throws Exception {
    Transcript transcript = new Transcript();
    try (transcript) {
      learner.build(train);
      Predictions predictions = new Predictions();
      new Evaluator().evaluate(learner, new TestSet(test), List.of(predictions.new Recorder()));
      predictions.outputs.forEach(Predictions::check);
      return predictions;
    } catch (Exception failure) {
      String swallowed = transcript.firstException().orElse(null);
      throw swallowed == null ? failure : new Exception(swallowed + ", which led to " + failure);
    }
  }

  private static void check(MultiLabelOutput output) {
    if (output == null) {
      throw new IllegalStateException("the learner gave no prediction for a test row");
    }
    if (output.hasConfidences() && Arrays.stream(output.getConfidences()).anyMatch(Double::isNaN)) {
      throw new IllegalStateException(
          "the learner gave NaN as a confidence; it may not handle missing values");
    }
  }

  /** A row per test row, or null if the learner gives no bipartition. */
  public boolean[][] bipartition() {
    return outputs.stream().allMatch(MultiLabelOutput::hasBipartition)
        ? outputs.stream().map(MultiLabelOutput::getBipartition).toArray(boolean[][]::new)
        : null;
  }

  /** A row per test row, or null if the learner gives no ranking. */
  public int[][] ranking() {
    return outputs.stream().allMatch(MultiLabelOutput::hasRanking)
        ? outputs.stream().map(MultiLabelOutput::getRanking).toArray(int[][]::new)
        : null;
  }

  /** A row per test row, or null if the learner gives no confidences. */
  public double[][] confidences() {
    return outputs.stream().allMatch(MultiLabelOutput::hasConfidences)
        ? outputs.stream().map(MultiLabelOutput::getConfidences).toArray(double[][]::new)
        : null;
  }

  /** How many labels have no positive test row. */
  public long undefinedLabels() {
    return labels().filter(label -> truths.stream().noneMatch(truth -> truth[label])).count();
  }

  /** Feeds the measure every prediction, and returns its value. */
  public double score(Measure measure) {
    measure.reset();
    for (int row = 0; row < outputs.size(); row++) {
      measure.update(outputs.get(row), truths.get(row));
    }
    return read(measure, measure::getValue);
  }

  /** Each label's value of a measure that has been scored, or null if it has no such values. */
  public double[] perLabel(Measure measure) {
    if (!(measure instanceof MacroAverageMeasure)) {
      return null;
    }
    MacroAverageMeasure macro = (MacroAverageMeasure) measure;
    return labels().mapToDouble(label -> read(measure, () -> macro.getValue(label))).toArray();
  }

  private IntStream labels() {
    return IntStream.range(0, truths.get(0).length);
  }

  private static double read(Measure measure, DoubleSupplier value) {
    try {
      return value.getAsDouble();
    } catch (ArrayIndexOutOfBoundsException failure) {
      // This is how interpolated precision answers for a label with no positive row.
      if (measure instanceof MeanAverageInterpolatedPrecision) {
        return Double.NaN;
      }
      throw failure;
    }
  }

  /** The one measure that the Evaluator is given. */
  private final class Recorder implements Measure {
    @Override
    public void update(MultiLabelOutput output, boolean[] truth) {
      outputs.add(output);
      truths.add(truth);
    }

    @Override
    public void reset() {
      outputs.clear();
      truths.clear();
    }

    @Override
    public Measure makeCopy() {
      return this;
    }

    @Override
    public String getName() {
      return "Rows predicted";
    }

    @Override
    public double getValue() {
      return outputs.size();
    }

    @Override
    public double getIdealValue() {
      return Double.NaN;
    }
  }

  /** The Evaluator asks for the label indices once per row and label, and Mulan searches anew. */
  private static final class TestSet extends MultiLabelInstances {
    private static final long serialVersionUID = 1L;
    private final int[] labelIndices;

    TestSet(MultiLabelInstances data) throws InvalidDataFormatException {
      super(data.getDataSet(), data.getLabelsMetaData());
      labelIndices = data.getLabelIndices();
    }

    @Override
    public int[] getLabelIndices() {
      return labelIndices;
    }
  }
}
