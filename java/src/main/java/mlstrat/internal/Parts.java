package mlstrat.internal;

import java.math.BigDecimal;
import java.util.Arrays;

/** How to divide the rows. */
public final class Parts {
  private final int count;

  /** Null for equal folds. */
  private final double[] proportions;

  private Parts(int count, double[] proportions) {
    this.count = count;
    this.proportions = proportions;
  }

  /** Equal parts. */
  public static Parts folds(int count) {
    if (count < 2) {
      throw new IllegalArgumentException(
          "The number of folds must be at least 2, not " + count + ".");
    }
    return new Parts(count, null);
  }

  /** Parts of any proportions, which Python checks. */
  public static Parts proportions(double... proportions) {
    return new Parts(proportions.length, proportions);
  }

  /** The given percentage of the rows, then the rest. */
  public static Parts percentage(double percentage) {
    if (!(percentage > 0 && percentage < 100)) {
      throw new IllegalArgumentException(
          "The percentage must be above 0 and below 100, not " + percentage + ".");
    }
    // In decimal, so that 70 gives the same 0.7 and 0.3 that a Python user would type.
    BigDecimal share = BigDecimal.valueOf(percentage).movePointLeft(2);
    return proportions(share.doubleValue(), BigDecimal.ONE.subtract(share).doubleValue());
  }

  /** The number of parts. */
  public int count() {
    return count;
  }

  boolean areFolds() {
    return proportions == null;
  }

  double proportion(int part) {
    return proportions[part];
  }

  String json() {
    return areFolds() ? Integer.toString(count) : Arrays.toString(proportions);
  }

  /** The number of rows in each part. */
  static int[] sizes(int[] assignment) {
    int[] sizes = new int[Arrays.stream(assignment).max().orElse(-1) + 1];
    Arrays.stream(assignment).forEach(part -> sizes[part]++);
    return sizes;
  }
}
