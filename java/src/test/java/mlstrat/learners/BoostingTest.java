package mlstrat.learners;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;
import mulan.data.MultiLabelInstances;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weka.core.Instance;

/** AdaBoost.MR against the plain algorithm, with a weight for each (row, lacked, had) triple. */
class BoostingTest {
  private final List<int[]> triples = new ArrayList<>();
  private Examples examples;
  private double[] weights;

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void weightsEdgesAndBoundAreThoseOverTriples(int seed) throws Exception {
    MultiLabelInstances data = Tables.awkward(40, seed);
    AdaBoostMR boosted = new AdaBoostMR(25);
    boosted.build(data);
    examples = new Examples(data);
    for (int row = 0; row < examples.size(); row++) {
      for (int lacked : examples.labelsWhere(row, false)) {
        for (int had : examples.labelsWhere(row, true)) {
          triples.add(new int[] {row, lacked, had});
        }
      }
    }
    weights = triples.stream().mapToDouble(triple -> 1.0 / examples.pairs(triple[0])).toArray();
    normalize();
    double loss = 0;
    for (int place = 0; place < weights.length; place++) {
      int[] triple = triples.get(place);
      double[] scores = boosted.scores(examples.rows.get(triple[0]));
      loss += scores[triple[2]] <= scores[triple[1]] ? weights[place] : 0;
    }

    PairWeights factorised = new PairWeights(examples);
    double product = 1;
    for (int round = 0; round < 25; round++) {
      Stump stump = boosted.stumps.get(round);
      double[][] votes = examples.rows.stream().map(stump::votes).toArray(double[][]::new);
      double alpha = boosted.alphas.get(round);
      factorised.update(alpha, votes);
      double best = bestEdge();
      double edge = 0;
      for (int place = 0; place < weights.length; place++) {
        int[] triple = triples.get(place);
        double margin = (votes[triple[0]][triple[2]] - votes[triple[0]][triple[1]]) / 2;
        edge += weights[place] * margin;
        weights[place] *= Math.exp(-alpha * margin);
      }
      assertEquals(best, edge, 1e-9);
      assertEquals(edge, Math.tanh(alpha), 1e-9);
      product *= normalize();
      for (int place = 0; place < weights.length; place++) {
        int[] triple = triples.get(place);
        double[] factors = factorised.factors[triple[0]];
        assertEquals(weights[place], factors[triple[1]] * factors[triple[2]], 1e-12);
      }
    }
    assertEquals(product, boosted.lossBound, 1e-9);
    assertTrue(loss <= product && product < 0.8, loss + " and " + product);
  }

  private double normalize() {
    double sum = Arrays.stream(weights).sum();
    Arrays.setAll(weights, place -> weights[place] / sum);
    return sum;
  }

  /** Tries every row's value of every feature as the test. */
  private double bestEdge() {
    double best = 0;
    for (int feature : examples.features) {
      boolean isNominal = examples.rows.attribute(feature).isNominal();
      for (double bound : examples.rows.attributeToDoubleArray(feature)) {
        ToIntFunction<Instance> side =
            row -> (isNominal ? row.value(feature) == bound : row.value(feature) <= bound) ? 0 : 1;
        double[][] sums = new double[3][4];
        for (int place = 0; place < weights.length; place++) {
          int[] triple = triples.get(place);
          Instance row = examples.rows.get(triple[0]);
          double[] ofSide = sums[row.isMissing(feature) ? 2 : side.applyAsInt(row)];
          ofSide[triple[2]] += weights[place] / 2;
          ofSide[triple[1]] -= weights[place] / 2;
        }
        double edge = Arrays.stream(sums).flatMapToDouble(Arrays::stream).map(Math::abs).sum();
        best = Math.max(best, edge);
      }
    }
    return best;
  }
}
