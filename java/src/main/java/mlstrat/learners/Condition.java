package mlstrat.learners;

import java.io.Serializable;
import java.math.BigDecimal;
import java.math.MathContext;
import weka.core.Attribute;
import weka.core.Instance;

/** That a feature lies above one bound and not above another. A missing value never does. */
final class Condition implements Serializable {
  private static final long serialVersionUID = 1L;

  final int feature;
  private final String name;

  /** Null for a numeric feature. */
  private final String category;

  private final double low;
  private final double high;

  private Condition(Attribute attribute, String category, double low, double high) {
    feature = attribute.index();
    name = attribute.name();
    this.category = category;
    this.low = low;
    this.high = high;
  }

  static Condition is(Attribute nominal, double value) {
    return new Condition(nominal, nominal.value((int) value), value - 1, value);
  }

  /** A bound that is NaN is absent. */
  static Condition between(Attribute numeric, double low, double high) {
    return new Condition(numeric, null, low, high);
  }

  boolean holds(Instance row) {
    double value = row.value(feature);
    return !Double.isNaN(value) && !(value <= low) && !(value > high);
  }

  @Override
  public String toString() {
    if (category != null) {
      return name + " = " + category;
    } else if (Double.isNaN(high)) {
      return name + " > " + rounded(low);
    }
    return (Double.isNaN(low) ? "" : rounded(low) + " < ") + name + " <= " + rounded(high);
  }

  private static String rounded(double bound) {
    return Double.isInfinite(bound)
        ? String.valueOf(bound)
        : BigDecimal.valueOf(bound).round(new MathContext(8)).stripTrailingZeros().toPlainString();
  }
}
