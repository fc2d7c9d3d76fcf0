package mlstrat.internal;

import java.math.BigDecimal;
import java.util.Arrays;

/** How to divide the rows. */
public final class Parts {
  private final int count;
  final String json;

  private Parts(int count, String json) {
    this.count = count;
    this.json = json;
  }

  /** Equal parts. */
  public static Parts folds(int count) {
    if (count < 2) {
      throw new IllegalArgumentException(
          "The number of folds must be at least 2, not " + count + ".");
    }
    return new Parts(count, Integer.toString(count));
  }

  /** Parts of any proportions, which Python checks. */
  public static Parts proportions(double... proportions) {
    return new Parts(proportions.length, Arrays.toString(proportions));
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
}
