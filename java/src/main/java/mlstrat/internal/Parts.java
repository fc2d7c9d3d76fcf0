package mlstrat.internal;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.stream.Collectors;

/** How to divide the rows. */
public final class Parts {
  private final int count;

  /** Null for equal folds. */
  private final double[] proportions;

  /** Whether the caller trains on some of the parts and tests on others. */
  final boolean haveRoles;

  private Parts(int count, double[] proportions, boolean haveRoles) {
    this.count = count;
    this.proportions = proportions;
    this.haveRoles = haveRoles;
  }

  /** Equal parts, each of which is tested on in turn. */
  public static Parts folds(int count) {
    if (count < 2) {
      throw new IllegalArgumentException(
          "The number of folds must be at least 2, not " + count + ".");
    }
    return new Parts(count, null, true);
  }

  /** Parts of any proportions, which Python checks. */
  public static Parts proportions(double... proportions) {
    return new Parts(proportions.length, proportions, false);
  }

  /** The given percentage of the rows to train on, then the rest to test on. */
  public static Parts percentage(double percentage) {
    if (!(percentage > 0 && percentage < 100)) {
      throw new IllegalArgumentException(
          "The percentage must be above 0 and below 100, not " + percentage + ".");
    }
    // In decimal, so that 70 gives the same 0.7 and 0.3 that a Python user would type.
    BigDecimal share = BigDecimal.valueOf(percentage).movePointLeft(2);
    double[] shares = {share.doubleValue(), BigDecimal.ONE.subtract(share).doubleValue()};
    return new Parts(shares.length, shares, true);
  }

  /** The same parts, for a caller that only hands one of them out. */
  public Parts withoutRoles() {
    return new Parts(count, proportions, false);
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

  /** The number of folds, or a list of the proportions. */
  public Object forPython() {
    if (areFolds()) {
      return count;
    }
    return Arrays.stream(proportions).boxed().collect(Collectors.toList());
  }

  /** The number of rows in each part. */
  static int[] sizes(int[] assignment) {
    int[] sizes = new int[Arrays.stream(assignment).max().orElse(-1) + 1];
    Arrays.stream(assignment).forEach(part -> sizes[part]++);
    return sizes;
  }
}
