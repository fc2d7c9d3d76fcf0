package mlstrat.learners;

import java.util.Arrays;

/**
 * AdaBoost.MR's weights. That of a row with a label that it has and one that it lacks is the
 * product of the two labels' factors, so no pair is stored. The weights sum to 1.
 */
final class PairWeights {
  private final boolean[][] labels;

  /** By row and label. */
  final double[][] factors;

  /** A row's weight is shared equally among its pairs. */
  PairWeights(Examples examples) {
    labels = examples.labels;
    factors = new double[labels.length][labels[0].length];
    for (int row = 0; row < labels.length; row++) {
      int pairs = examples.pairs(row);
      double weight = examples.rows.get(row).weight();
      Arrays.fill(factors[row], pairs == 0 ? 0 : Math.sqrt(weight / pairs));
    }
    normalize();
  }

  /** Half the weight of a row's pairs that hold a label, negative where the row lacks it. */
  double[][] pulls() {
    double[][] pulls = new double[labels.length][labels[0].length];
    for (int row = 0; row < labels.length; row++) {
      double relevant = sum(row, true);
      double irrelevant = sum(row, false);
      for (int label = 0; label < pulls[row].length; label++) {
        pulls[row][label] = factors[row][label] * (labels[row][label] ? irrelevant : -relevant) / 2;
      }
    }
    return pulls;
  }

  /** Makes the pairs that these votes order wrongly heavier, and returns the normaliser. */
  double update(double alpha, double[][] votes) {
    double[] byMargin = {StrictMath.exp(alpha / 2), 1, StrictMath.exp(-alpha / 2)};
    for (int row = 0; row < labels.length; row++) {
      for (int label = 0; label < votes[row].length; label++) {
        int vote = (int) votes[row][label];
        factors[row][label] *= byMargin[1 + (labels[row][label] ? vote : -vote)];
      }
    }
    return normalize();
  }

  private double normalize() {
    double total = 0;
    for (int row = 0; row < labels.length; row++) {
      total += sum(row, true) * sum(row, false);
    }
    double scale = total > 0 ? 1 / Math.sqrt(total) : 0;
    for (double[] ofRow : factors) {
      Arrays.setAll(ofRow, label -> ofRow[label] * scale);
    }
    return total;
  }

  private double sum(int row, boolean has) {
    double sum = 0;
    for (int label = 0; label < factors[row].length; label++) {
      sum += labels[row][label] == has ? factors[row][label] : 0;
    }
    return sum;
  }
}
