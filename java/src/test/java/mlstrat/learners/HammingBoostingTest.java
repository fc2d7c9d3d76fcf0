package mlstrat.learners;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.function.ToIntFunction;
import mulan.data.MultiLabelInstances;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weka.core.Instance;

/** AdaBoost.MH against the paper's formulas, with every test tried in turn. */
class HammingBoostingTest {
  private static final int ROWS = 40;
  private static final int LABELS = 4;

  private final double[][] margins = new double[ROWS][LABELS];
  private Examples examples;

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void stumpsAreTheBestAndTheLossKeepsItsBound(int seed) throws Exception {
    MultiLabelInstances data = Tables.awkward(ROWS, seed);
    AdaBoostMH boosted = new AdaBoostMH(25);
    boosted.build(data);
    examples = new Examples(data);
    for (Stump stump : boosted.stumps) {
      assertEquals(leastNormalizer(), -stump.merit, 1e-9);
      double[][] votes = examples.rows.stream().map(stump::votes).toArray(double[][]::new);
      // The rows on one side of a test share one array of votes.
      double[][][] sums = sums(row -> stump.votes(row) == votes[0] ? 0 : 1);
      double smoothing = 1.0 / (ROWS * LABELS);
      double[] expected =
          Arrays.stream(sums[0])
              .mapToDouble(sum -> Math.log((sum[1] + smoothing) / (sum[0] + smoothing)) / 2)
              .toArray();
      assertArrayEquals(expected, votes[0], 1e-9);
      for (int row = 0; row < ROWS; row++) {
        for (int label = 0; label < LABELS; label++) {
          margins[row][label] += (examples.labels[row][label] ? 1 : -1) * votes[row][label];
        }
      }
    }

    double errors = 0;
    for (int row = 0; row < ROWS; row++) {
      boolean[] predicted = boosted.makePrediction(examples.rows.get(row)).getBipartition();
      for (int label = 0; label < LABELS; label++) {
        errors += predicted[label] == examples.labels[row][label] ? 0 : 1;
      }
    }
    assertEquals(totalWeight() / (ROWS * LABELS), boosted.lossBound, 1e-9);
    assertTrue(errors / (ROWS * LABELS) <= boosted.lossBound && boosted.lossBound < 0.5);
  }

  private double totalWeight() {
    return Arrays.stream(margins).flatMapToDouble(Arrays::stream).map(m -> Math.exp(-m)).sum();
  }

  /** The weights by side, by label, and by whether the row has the label. */
  private double[][][] sums(ToIntFunction<Instance> sideOf) {
    double[][][] sums = new double[3][LABELS][2];
    double total = totalWeight();
    for (int row = 0; row < ROWS; row++) {
      double[][] ofSide = sums[sideOf.applyAsInt(examples.rows.get(row))];
      for (int label = 0; label < LABELS; label++) {
        int place = examples.labels[row][label] ? 1 : 0;
        ofSide[label][place] += Math.exp(-margins[row][label]) / total;
      }
    }
    return sums;
  }

  private double leastNormalizer() {
    double least = 1;
    for (int feature : examples.features) {
      for (double bound : examples.rows.attributeToDoubleArray(feature)) {
        double normalizer =
            Arrays.stream(sums(row -> side(row, feature, bound)))
                .flatMap(Arrays::stream)
                .mapToDouble(sum -> 2 * Math.sqrt(sum[0] * sum[1]))
                .sum();
        least = Math.min(least, normalizer);
      }
    }
    return least;
  }

  private static int side(Instance row, int feature, double bound) {
    if (row.isMissing(feature)) {
      return 2;
    }
    double value = row.value(feature);
    return (row.attribute(feature).isNominal() ? value == bound : value <= bound) ? 0 : 1;
  }
}
