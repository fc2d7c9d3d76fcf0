package mlstrat.internal;

import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import weka.core.Range;

/** Labels given as one of Weka's attribute ranges, such as {@code 73-last}. */
public final class LabelRange {
  private LabelRange() {}

  /** The indices in the range, from 0 and in the order of the data. */
  public static int[] labels(String text, int attributes) {
    // Weka would quietly read a number beyond the end as the last attribute.
    for (Matcher number = Pattern.compile("\\d+").matcher(text); number.find(); ) {
      if (new BigInteger(number.group()).compareTo(BigInteger.valueOf(attributes)) > 0) {
        throw new IllegalArgumentException(
            "The label range '" + text + "' goes beyond the " + attributes + " attributes.");
      }
    }
    String end = "(0*[1-9]\\d*|first|last)";
    for (String piece : text.split(",", -1)) {
      if (!piece.strip().matches(end + "(-" + end + ")?")) {
        throw new IllegalArgumentException(
            "'" + text + "' is not a range of labels. Write one such as 1-6 or 73-last.");
      }
    }
    Range range = new Range(text);
    range.setUpper(attributes - 1);
    return IntStream.range(0, attributes).filter(range::isInRange).toArray();
  }
}
