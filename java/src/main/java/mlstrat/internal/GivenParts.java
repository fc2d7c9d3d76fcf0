package mlstrat.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A split that was made elsewhere, as a number or a name for each row. */
final class GivenParts {
  /** How far a given split may be from the percentage that a component is set to. */
  private static final double PERCENTAGE_POINTS = 5;

  final int[] assignment;
  private final List<PartName> values;
  private final String source;

  /**
   * The parts come in the order of {@link PartName}. A stored split's cells are numbers, and it may
   * bring a name for each.
   */
  GivenParts(List<Object> cells, List<String> storedNames, String source) {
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
    if (storedNames.size() == values.size()) {
      values.clear();
      storedNames.forEach(name -> values.add(new PartName(name)));
    }
  }

  /**
   * Throws unless these are the parts that were asked for, so that none is taken for another. A
   * hold-out's training part is put first.
   */
  void fitTo(Parts parts) {
    List<Role> roles = Role.ofAll(values);
    if (parts.haveRoles && parts.areFolds() && !Role.areFolds(roles)) {
      throw new IllegalArgumentException(whyNoFolds(roles));
    }
    if (values.size() != parts.count()) {
      String remedy = "Set the number of folds to match.";
      if (!parts.areFolds()) {
        remedy = "'mlstrat evaluate' takes a split of any number of parts.";
      }
      throw new IllegalArgumentException(
          String.format(
              "There are %d parts in %s, but the settings ask for %d. %s",
              values.size(), source, parts.count(), remedy));
    }
    if (parts.haveRoles && !parts.areFolds()) {
      putTrainingFirst(roles);
    }
    int[] sizes = Parts.sizes(assignment);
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

  private String whyNoFolds(List<Role> roles) {
    String parts = "The parts in " + source + " are " + values;
    if (roles.contains(Role.TEST) && !roles.contains(Role.TRAIN) && roles.size() > 2) {
      return parts
          + ". The test part is reserved, and cross-validation here would train on it. Remove its"
          + " rows first, or use the files that 'mlstrat split --train-test' writes.";
    }
    return parts
        + ". They are a hold-out by their names, so they cannot be tested in turn. Use a percentage"
        + " split for two parts, and 'mlstrat evaluate' for more.";
  }

  private void putTrainingFirst(List<Role> roles) {
    if (roles.equals(List.of(Role.TRAIN, Role.TRAIN))) {
      throw new IllegalArgumentException(
          "Both parts in " + source + " are named for training, so neither can be tested on.");
    }
    if (Role.areTestThenTrain(roles.get(0), roles.get(1))) {
      Collections.reverse(values);
      Arrays.setAll(assignment, row -> 1 - assignment[row]);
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
    int[] sizes = Parts.sizes(assignment);
    return IntStream.range(0, sizes.length)
        .mapToObj(part -> "Part " + (part + 1) + " is '" + values.get(part) + "': " + sizes[part])
        .collect(
            Collectors.joining(
                " rows.\n",
                "The parts are read from " + source + ", so the method and seed play no part.\n",
                " rows."));
  }
}
