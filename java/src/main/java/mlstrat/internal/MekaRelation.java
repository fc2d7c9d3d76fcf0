package mlstrat.internal;

import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import weka.core.Instances;

/** What a relation name such as {@code 'Music: -C 6'} says about the labels. */
public final class MekaRelation {
  /** Weka's filters append their names with no space, as in {@code -C 6-weka.filters...}. */
  private static final Pattern COUNT = Pattern.compile("[:\\s]-[Cc]\\s+([+-]?\\d{1,9})(?![\\d.])");

  // formats/arff/header.py has the same three rules.
  private static final Pattern ATTRIBUTE_FILTER =
      Pattern.compile("weka\\.filters\\.(?:un)?supervised\\.attribute\\.(\\w+)");
  private static final Pattern REMOVED_RANGES =
      Pattern.compile("-R((?:\\d{1,9}|last|[-,](?=\\d|last))++)(?![\\w,])");
  private static final Set<String> IN_PLACE_FILTERS =
      Set.of(
          "Center",
          "Discretize",
          "MathExpression",
          "NominalToString",
          "Normalize",
          "NumericCleaner",
          "NumericToBinary",
          "NumericToNominal",
          "NumericTransform",
          "RenameAttribute",
          "ReplaceMissingValues",
          "Standardize",
          "StringToNominal");

  private static final Pattern NUMBER = Pattern.compile("\\d{1,9}");

  private final Instances header;
  private final Matcher match;

  /** The first attributes are labels if this is positive, the last if negative. 0 if unstated. */
  private final int count;

  /** Reads the header's relation name. */
  public MekaRelation(Instances header) {
    this.header = header;
    match = COUNT.matcher(header.relationName());
    count = match.find() ? Integer.parseInt(match.group(1)) : 0;
  }

  /** The indices of the labels. */
  public int[] labels() {
    int attributes = header.numAttributes();
    int size = Math.abs(count);
    if (count == 0) {
      throw new IllegalArgumentException(
          "Which attributes are the labels? Set labelIndices (-R) or labelsXml (-X), or use a"
              + " relation name such as 'Music: -C 6'.");
    }
    if (size > attributes) {
      throw new IllegalArgumentException(
          "The relation name says -C " + count + ", but there are " + attributes + " attributes.");
    }
    if (looksMoved() && !wasMoved()) {
      throw new IllegalArgumentException(
          "The relation name says that the labels come last, but the first attributes look like"
              + " labels that MEKA has moved there. Say which they are with labelIndices (-R).");
    }
    requireUnmovedByFilters();
    int first = labelsAreLast() ? attributes - size : 0;
    return IntStream.range(first, first + size).toArray();
  }

  /** Warns if MEKA, given this data, would learn other labels than these. */
  public void question(int[] labels, Consumer<String> warn) {
    int first = count < 0 && !looksMoved() ? header.numAttributes() + count : 0;
    boolean agrees =
        labels.length == Math.abs(count)
            && IntStream.range(0, labels.length).allMatch(i -> labels[i] == first + i);
    if (count != 0 && !agrees) {
      warn.accept(
          "warning: The relation name says -C "
              + count
              + ", so MEKA would learn other labels from the output. 'mlstrat convert --to meka'"
              + " mends such a file.");
    }
  }

  /** The relation name without MEKA's options and the names of Weka's filters. */
  public String title() {
    return header.relationName().split(":|\\s-[Cc]\\s|-?weka\\.filters\\.", 2)[0].strip();
  }

  /** Whether the labels are counted from the end. */
  public boolean labelsAreLast() {
    return count < 0 && !wasMoved();
  }

  /** The relation name, mended where MEKA would misread it. */
  public String name() {
    String name = header.relationName();
    if (count == 0) {
      return name;
    }
    String rest = name.substring(match.end());
    return name.substring(0, match.start(1))
        + (wasMoved() ? -count : count)
        + (rest.isEmpty() || rest.startsWith(" ") ? rest : " " + rest);
  }

  /** Weka's filters add, remove and reorder attributes without correcting the count. */
  private void requireUnmovedByFilters() {
    String since = header.relationName().substring(match.end());
    Matcher applied = ATTRIBUTE_FILTER.matcher(since);
    while (applied.find()) {
      if (!keepsLabels(applied.group(1), since.substring(applied.end()))) {
        throw new IllegalArgumentException(
            "The relation name says -C "
                + count
                + ", but the filter "
                + applied.group(1)
                + " has since changed the attributes, so the labels may have moved. Say which"
                + " they are with labelIndices (-R) or labelsXml (-X).");
      }
    }
  }

  private boolean keepsLabels(String filter, String options) {
    if (IN_PLACE_FILTERS.contains(filter)) {
      return true;
    }
    if (count < 0) {
      return false;
    }
    Matcher ranges = REMOVED_RANGES.matcher(options);
    if (filter.equals("Remove") && ranges.lookingAt()) {
      return NUMBER.matcher(ranges.group(1)).results().allMatch(n -> isPastLabels(n.group()));
    }
    return filter.equals("StringToWordVector"); // It puts the words last.
  }

  private boolean isPastLabels(String attributeNumber) {
    return Integer.parseInt(attributeNumber) > count;
  }

  /**
   * MEKA loads a {@code -C -6} file by moving the labels to the front and adding "-" to their
   * names. It sets the class index to their number, and leaves the relation name as it was.
   */
  private boolean wasMoved() {
    return looksMoved() && header.classIndex() == -count;
  }

  private boolean looksMoved() {
    return count < 0
        && -count < header.numAttributes()
        && IntStream.range(0, -count).allMatch(i -> header.attribute(i).name().endsWith("-"));
  }
}
