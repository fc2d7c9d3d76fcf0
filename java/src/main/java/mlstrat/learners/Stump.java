package mlstrat.learners;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import weka.core.Instance;

/** One test, and a vote on each label for the rows that pass it, fail it, or lack its feature. */
final class Stump implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Null where no feature varies. All rows then get the same votes. */
  private Condition condition;

  private double[][] votes;

  /** The weight of the pairs that the votes order rightly, less that of those ordered wrongly. */
  transient double edge;

  /**
   * Finds the stump with the greatest edge. A pull is half the weight of a row's pairs that hold a
   * label, and is negative where the row lacks the label.
   */
  Stump(List<Column> columns, double[][] pulls) {
    double[] total = Vectors.sum(pulls, pulls[0].length);
    votes = new double[][] {total};
    edge = Arrays.stream(total).map(Math::abs).sum();
    for (Column column : columns) {
      consider(column, pulls, total);
    }
    for (double[] sums : votes) {
      // A sum found by subtraction may be a rounding error where it should be 0.
      Arrays.setAll(sums, l -> Math.abs(sums[l]) < 1e-14 ? 0 : Math.signum(sums[l]));
    }
  }

  private void consider(Column column, double[][] pulls, double[] total) {
    double[] known = column.known(pulls, total);
    double[] missing = Vectors.add(total.clone(), -1, known);
    double ofMissing = Arrays.stream(missing).map(Math::abs).sum();
    double[] below = new double[total.length];
    boolean isNominal = column.attribute.isNominal();
    column.forEachValue(
        pulls,
        known,
        (value, sum, cut) -> {
          double[] passing = isNominal ? sum : Vectors.add(below, 1, sum);
          double found = ofMissing;
          for (int label = 0; label < known.length; label++) {
            found += Math.abs(passing[label]) + Math.abs(known[label] - passing[label]);
          }
          if (found > edge + 1e-12) {
            edge = found;
            condition =
                isNominal
                    ? Condition.is(column.attribute, value)
                    : Condition.between(column.attribute, Double.NaN, cut);
            double[] failing = Vectors.add(known.clone(), -1, passing);
            votes = new double[][] {passing.clone(), failing, missing};
          }
        });
  }

  /** For each label 1 or -1, or 0 where the training rows gave no reason for either. */
  double[] votes(Instance row) {
    if (condition == null || condition.holds(row)) {
      return votes[0];
    }
    return votes[row.isMissing(condition.feature) ? 2 : 1];
  }
}
