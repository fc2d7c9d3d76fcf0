package mlstrat.internal;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weka.core.Utils;

/** A split that was made elsewhere, as a number or a name for each row. */
final class GivenParts {
  /** How far a given split may be from the percentage that a component is set to. */
  private static final double PERCENTAGE_POINTS = 5;

  final int[] assignment;
  private final List<Object> values;
  private final int[] sizes;
  private final String source;

  /** Numbers ascend. Of names, "train" comes first, and the others as declared or else sorted. */
  GivenParts(List<Object> cells, List<Object> declared, String source) {
    for (int row = 0; row < cells.size(); row++) {
      if (cells.get(row) == null) {
        throw new IllegalArgumentException("Row " + (row + 1) + " has no part in " + source + ".");
      }
    }
    this.source = source;
    Comparator<Object> order =
        Comparator.comparingDouble(GivenParts::rank)
            .thenComparing(declared::indexOf)
            .thenComparing(value -> value.toString().length())
            .thenComparing(Object::toString);
    values = cells.stream().distinct().sorted(order).collect(Collectors.toList());
    Map<Object, Integer> positions = new HashMap<>();
    values.forEach(value -> positions.put(value, positions.size()));
    assignment = cells.stream().mapToInt(positions::get).toArray();
    sizes = Parts.sizes(assignment);
  }

  private static double rank(Object value) {
    try {
      return Double.parseDouble(value.toString());
    } catch (NumberFormatException e) {
      boolean trains = value.toString().toLowerCase(Locale.ROOT).startsWith("train");
      return trains ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    }
  }

  /** Throws unless these are the parts that were asked for, so that none is taken for another. */
  void require(Parts parts) {
    if (values.size() != parts.count()) {
      throw new IllegalArgumentException(
          String.format(
              "There are %d parts in %s, but the settings ask for %d. Set the number of folds to"
                  + " match.",
              values.size(), source, parts.count()));
    }
    for (int part = 0; !parts.areFolds() && part < sizes.length; part++) {
      double given = 100.0 * sizes[part] / assignment.length;
      double asked = 100 * parts.proportion(part);
      if (Math.abs(given - asked) > PERCENTAGE_POINTS) {
        throw new IllegalArgumentException(
            String.format(
                "Part %d, '%s' in %s, has %.0f%% of the rows, but the settings ask for %.0f%%. If"
                    + " it is the part that you mean, set the percentage to match.",
                part + 1, name(part), source, given, asked));
      }
    }
  }

  /** Throws if a group has rows in two parts. */
  void requireWhole(List<Object> groups) {
    Map<Object, Integer> firstRows = new HashMap<>();
    for (int row = 0; row < assignment.length; row++) {
      Integer first = groups.get(row) == null ? null : firstRows.putIfAbsent(groups.get(row), row);
      if (first != null && assignment[first] != assignment[row]) {
        throw new IllegalArgumentException(
            String.format(
                "Rows %d and %d are in one group, but in different parts of %s.",
                first + 1, row + 1, source));
      }
    }
  }

  String report() {
    return IntStream.range(0, sizes.length)
        .mapToObj(part -> "Part " + (part + 1) + " is '" + name(part) + "': " + sizes[part])
        .collect(
            Collectors.joining(
                " rows.\n",
                "The parts are read from " + source + ", so the method and seed play no part.\n",
                " rows."));
  }

  private String name(int part) {
    Object value = values.get(part);
    return value instanceof Double ? Utils.doubleToString((Double) value, 6) : value.toString();
  }
}
