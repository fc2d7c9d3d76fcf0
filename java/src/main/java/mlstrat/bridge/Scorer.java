package mlstrat.bridge;

import java.util.Arrays;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import mulan.classifier.MultiLabelOutput;
import mulan.evaluation.measure.MacroAverageMeasure;
import mulan.evaluation.measure.MeanAverageInterpolatedPrecision;
import mulan.evaluation.measure.Measure;

/**
 * Feeds predictions made anywhere to Mulan's measures.
 *
 * <p>Mulan's Evaluator would swallow the failure of a measure and report a perfect score.
 */
public final class Scorer {
  private final boolean[][] truth;
  private final MultiLabelOutput[] outputs;

  /** Each array has a row per example. An output that the learner does not give is null. */
  public Scorer(
      boolean[][] truth, boolean[][] bipartition, int[][] ranking, double[][] confidences) {
    this.truth = truth;
    outputs = new MultiLabelOutput[truth.length];
    for (int row = 0; row < truth.length; row++) {
      outputs[row] =
          new Output(
              bipartition == null ? null : bipartition[row],
              ranking == null ? null : ranking[row],
              confidences == null ? null : confidences[row]);
    }
  }

  /** The ranking that Mulan makes of these confidences. */
  public static int[][] rank(double[][] confidences) {
    return Arrays.stream(confidences).map(MultiLabelOutput::ranksFromValues).toArray(int[][]::new);
  }

  /**
   * The same rows for the measures of rankings in {@link TieAware}. A row keeps its confidences if
   * its ties are wanted and its ranking follows them. Otherwise its ranking takes their place.
   */
  public Scorer ofRankings(boolean withTies) {
    double[][] order = new double[truth.length][];
    for (int row = 0; row < truth.length; row++) {
      int[] ranking = outputs[row].getRanking();
      double[] confidences = outputs[row].getConfidences();
      if (withTies && confidences != null && (ranking == null || follows(ranking, confidences))) {
        order[row] = confidences;
      } else {
        order[row] = Arrays.stream(ranking).mapToDouble(rank -> -rank).toArray();
      }
    }
    return new Scorer(truth, null, null, order);
  }

  private static boolean follows(int[] ranking, double[] confidences) {
    double[] byRank = new double[ranking.length];
    for (int label = 0; label < ranking.length; label++) {
      byRank[ranking[label] - 1] = confidences[label];
    }
    for (int rank = 1; rank < byRank.length; rank++) {
      if (byRank[rank] > byRank[rank - 1]) {
        return false;
      }
    }
    return true;
  }

  /** Feeds a new measure every prediction, and returns its value. */
  public double score(Measure measure) {
    for (int row = 0; row < truth.length; row++) {
      measure.update(outputs[row], truth[row]);
    }
    return read(measure, measure::getValue);
  }

  /** Each label's value of a measure that has been scored, or null if it has no such values. */
  public double[] perLabel(Measure measure) {
    if (!(measure instanceof MacroAverageMeasure)) {
      return null;
    }
    MacroAverageMeasure macro = (MacroAverageMeasure) measure;
    return IntStream.range(0, truth[0].length)
        .mapToDouble(label -> read(measure, () -> macro.getValue(label)))
        .toArray();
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
}
