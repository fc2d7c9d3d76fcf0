package mlstrat.internal;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A split that was made elsewhere, as a number or a name for each row. */
final class GivenParts {
  /** How far a given split may be from the percentage that a component is set to. */
  private static final double PERCENTAGE_POINTS = 5;

  final int[] assignment;
  private final List<PartName> values;
  private final int[] sizes;
  private final String source;

  /** The parts come in the order of {@link PartName}. */
  GivenParts(List<Object> cells, String source) {
    this.source = source;
    Map<Object, PartName> spellings = new LinkedHashMap<>();
    for (int row = 0; row < cells.size(); row++) {
      if (cells.get(row) == null) {
        throw new IllegalArgumentException("Row " + (row + 1) + " has no part in " + source + ".");
      }
      spellings.computeIfAbsent(cells.get(row), PartName::new);
    }
    Set<String> keys = new HashSet<>();
    values = new ArrayList<>(spellings.values());
    values.removeIf(name -> !keys.add(name.key));
    Collections.sort(values);
    Map<String, Integer> positions = new HashMap<>();
    values.forEach(name -> positions.put(name.key, positions.size()));
    assignment = cells.stream().mapToInt(cell -> positions.get(spellings.get(cell).key)).toArray();
    sizes = Parts.sizes(assignment);
  }

  /** Throws unless these are the parts that were asked for, so that none is taken for another. */
  void require(Parts parts, Consumer<String> warn) {
    if (values.size() != parts.count()) {
      throw new IllegalArgumentException(
          String.format(
              "There are %d parts in %s, but the settings ask for %d. Set the number of folds to"
                  + " match.",
              values.size(), source, parts.count()));
    }
    String last = values.get(values.size() - 1).key;
    if (parts.areFolds() && values.get(0).key.equals("fold0") && last.equals("test")) {
      warn.accept(
          "warning: The part 'test' in " + source + " counts as a fold, and so is trained on.");
    }
    for (int part = 0; !parts.areFolds() && part < sizes.length; part++) {
      double given = 100.0 * sizes[part] / assignment.length;
      double asked = 100 * parts.proportion(part);
      if (Math.abs(given - asked) > PERCENTAGE_POINTS) {
        throw new IllegalArgumentException(
            String.format(
                "Part %d, '%s' in %s, has %.0f%% of the rows, but the settings ask for %.0f%%. If"
                    + " it is the part that you mean, set the percentage to match.",
                part + 1, values.get(part), source, given, asked));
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
        .mapToObj(part -> "Part " + (part + 1) + " is '" + values.get(part) + "': " + sizes[part])
        .collect(
            Collectors.joining(
                " rows.\n",
                "The parts are read from " + source + ", so the method and seed play no part.\n",
                " rows."));
  }
}
