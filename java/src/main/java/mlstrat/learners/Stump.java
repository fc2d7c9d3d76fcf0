package mlstrat.learners;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import weka.core.Instance;

/** One test, and a vote on each label for the rows that pass it, fail it, or lack its feature. */
final class Stump implements Serializable {
  private static final long serialVersionUID = 1L;

  /** What a booster makes of one side of a test, from the sum of the vectors of its rows. */
  interface Voting {
    double merit(double[] sum);

    double[] votes(double[] sum);
  }

  /** Null where no feature varies. All rows then get the same votes. */
  private Condition condition;

  private double[][] votes;

  /** The sum over the three sides. */
  transient double merit;

  /** The sums of the sides of the best test so far. */
  private transient double[][] sides;

  /** Finds the stump with the greatest merit, given a vector for each row. */
  Stump(List<Column> columns, double[][] vectors, Voting voting) {
    double[] total = Vectors.sum(vectors, vectors[0].length);
    sides = new double[][] {total};
    merit = voting.merit(total);
    for (Column column : columns) {
      consider(column, vectors, total, voting);
    }
    votes = Arrays.stream(sides).map(voting::votes).toArray(double[][]::new);
  }

  private void consider(Column column, double[][] vectors, double[] total, Voting voting) {
    double[] known = column.known(vectors, total);
    double[] missing = Vectors.add(total.clone(), -1, known);
    double ofMissing = voting.merit(missing);
    double[] below = new double[total.length];
    double[] failing = new double[total.length];
    boolean isNominal = column.attribute.isNominal();
    column.forEachValue(
        vectors,
        known,
        (value, sum, cut) -> {
          double[] passing = isNominal ? sum : Vectors.add(below, 1, sum);
          for (int place = 0; place < failing.length; place++) {
            failing[place] = known[place] - passing[place];
          }
          double found = ofMissing + voting.merit(passing) + voting.merit(failing);
          if (found > merit + 1e-12) {
            merit = found;
            condition =
                isNominal
                    ? Condition.is(column.attribute, value)
                    : Condition.between(column.attribute, Double.NaN, cut);
            sides = new double[][] {passing.clone(), failing.clone(), missing};
          }
        });
  }

  /** A vote for each label. It is 0 where the training rows gave no reason for any other. */
  double[] votes(Instance row) {
    if (condition == null || condition.holds(row)) {
      return votes[0];
    }
    return votes[row.isMissing(condition.feature) ? 2 : 1];
  }
}
