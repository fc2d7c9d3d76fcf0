package mlstrat.bridge.fast;

import java.util.Arrays;
import weka.core.Attribute;

/**
 * One attribute's term in the squared distance of each training row from a target. Its methods take
 * raw values, with NaN for a missing one.
 */
final class DistanceColumn {
  /** If more of the values are not zero, one for every row takes less memory, and less time. */
  private static final double DENSE_SHARE = 0.4;

  private final int attribute;
  private final boolean nominal;
  private final DistanceColumns.Scale scale;
  private final boolean dense;

  /** Normalised, like {@link #zero}. A sparse column has only those of {@link #rows}. */
  private final double[] values;

  /** In a sparse column, the rows that are not zero, and their terms for a target that is. */
  private final int[] rows;

  private final double[] termsAtZero;
  private final double zero;
  private int size;
  private boolean finite;
  private boolean whole;
  private boolean complete = true;

  /** Whether zero stays 0, and every other value becomes 1, as with words in a text. */
  private boolean binary;

  DistanceColumn(Attribute attribute, DistanceColumns.Scale scale, int nonZeros, int rowCount) {
    this.attribute = attribute.index();
    this.scale = scale;
    nominal = attribute.isNominal();
    zero = normalised(0);
    finite = isFinite(0);
    whole = isWhole(0);
    binary = zero == 0;
    dense = nonZeros > DENSE_SHARE * rowCount;
    rows = new int[dense ? 0 : nonZeros];
    termsAtZero = new double[rows.length];
    values = new double[dense ? rowCount : nonZeros];
    Arrays.fill(values, zero);
  }

  /** Takes a value that is not zero. */
  void append(int row, double value) {
    if (dense) {
      values[row] = normalised(value);
    } else {
      rows[size] = row;
      values[size] = normalised(value);
      termsAtZero[size] = term(zero, values[size]);
      size++;
    }
    finite &= isFinite(value);
    whole &= isWhole(value);
    complete &= !Double.isNaN(value);
    binary &= normalised(value) == 1;
  }

  boolean isFinite() {
    return finite;
  }

  boolean isFinite(double value) {
    return Double.isNaN(value) || Double.isFinite(normalised(value));
  }

  boolean isWhole() {
    return whole;
  }

  /** Whether this value's term against any other such value is 0 or 1. */
  boolean isWhole(double value) {
    return nominal || Double.isNaN(value) || normalised(value) == 0 || normalised(value) == 1;
  }

  /** Adds each row's term to its sum. The spare array is as long as the sums, and overwritten. */
  void addTerms(double target, double[] sums, double[] spare) {
    double normalised = normalised(target);
    if (dense && !nominal && complete && !Double.isNaN(target)) {
      addSquares(normalised, values, sums);
    } else if (dense) {
      for (int row = 0; row < sums.length; row++) {
        sums[row] += term(normalised, values[row]);
      }
    } else if (target == 0) {
      for (int i = 0; i < size; i++) {
        sums[rows[i]] += termsAtZero[i];
      }
    } else {
      // All rows get the term of a zero, and then the stored ones get their own sums back.
      for (int i = 0; i < size; i++) {
        spare[i] = sums[rows[i]] + term(normalised, values[i]);
      }
      double common = term(normalised, zero);
      for (int row = 0; row < sums.length; row++) {
        sums[row] += common;
      }
      for (int i = 0; i < size; i++) {
        sums[rows[i]] = spare[i];
      }
    }
  }

  /** With no branch in the loop, the processor takes several rows at once. */
  private static void addSquares(double target, double[] values, double[] sums) {
    for (int row = 0; row < sums.length; row++) {
      double difference = target - values[row];
      sums[row] += difference * difference;
    }
  }

  /**
   * Corrects sums that took the target to be zero here. This is exact only for whole terms.
   *
   * @return what is still to be added to every sum
   */
  double replaceZero(double target, double[] sums) {
    double normalised = normalised(target);
    if (binary && normalised == 1) {
      // A row that lacks the word gets 1 farther, and a row that has it gets 1 nearer.
      subtractTwiceTheValues(sums);
      return 1;
    }
    if (dense) {
      for (int row = 0; row < sums.length; row++) {
        sums[row] += term(normalised, values[row]) - term(zero, values[row]);
      }
      return 0;
    }
    double common = term(normalised, zero);
    for (int i = 0; i < size; i++) {
      sums[rows[i]] += term(normalised, values[i]) - termsAtZero[i] - common;
    }
    return common;
  }

  private void subtractTwiceTheValues(double[] sums) {
    if (dense) {
      for (int row = 0; row < sums.length; row++) {
        sums[row] -= 2 * values[row];
      }
    } else {
      for (int row : rows) {
        sums[row] -= 2;
      }
    }
  }

  private double normalised(double value) {
    if (Double.isNaN(value)) {
      return value;
    }
    return nominal ? (int) value : scale.norm(value, attribute);
  }

  /** Weka takes a missing value to be as far from the other as it can be. */
  private double term(double first, double second) {
    if (nominal) {
      return first == second ? 0 : 1;
    }
    double difference = first - second;
    if (Double.isNaN(difference)) {
      double known = Double.isNaN(first) ? second : first;
      if (Double.isNaN(known)) {
        return 1;
      }
      difference = known < 0.5 ? 1 - known : known;
    }
    return difference * difference;
  }
}
