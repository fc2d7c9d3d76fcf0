package mlstrat.internal;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;

/**
 * The attributes, beside the labels, that steer a split. They are known by name, since MEKA moves
 * attributes when it loads a file. Saved set-ups hold this class, so its name and fields must stay.
 */
public final class SplitAttributes implements Serializable {
  private static final long serialVersionUID = 1L;

  public String group = "";
  public String fixed = "";
  public String balance = "";
  public String fold = "";
  public boolean keep;

  /** Throws unless the data has each attribute, and not as a label. */
  void check(Instances header, int[] labels, List<String> notFeatures) {
    List<String> names = new ArrayList<>(notFeatures);
    balanced().forEach(names::add);
    for (String name : names) {
      int index = find(header, name).index();
      if (Arrays.stream(labels).anyMatch(label -> label == index)) {
        throw new IllegalArgumentException(
            "The attribute '" + name + "' is one of the labels. Name another, or other labels.");
      }
    }
  }

  /** Python's row constraints, by their names there. */
  Map<String, Object> constraints(Instances data, Parts parts) {
    Map<String, Object> constraints = new LinkedHashMap<>();
    if (!group.isEmpty()) {
      constraints.put("groups", cells(data, group));
    }
    if (!fixed.isEmpty()) {
      Attribute attribute = find(data, fixed);
      // The filter's fold attribute counts from 1, and its values' positions from 0.
      boolean isOurs = FoldAttribute.isDeclaredAs(attribute, parts.count());
      constraints.put("fixed", cells(data, attribute, isOurs || !isText(attribute)));
    }
    Map<String, Object> columns = new LinkedHashMap<>();
    balanced().forEach(name -> columns.put(name, cells(data, name)));
    if (!columns.isEmpty()) {
      constraints.put("balance", columns);
    }
    return constraints;
  }

  /** The data without these attributes, unless they are kept. If none goes, it is no copy. */
  Instances without(List<String> removed, Instances data) {
    if (keep || removed.isEmpty()) {
      return data;
    }
    Instances rest = new Instances(data);
    // In MEKA the class index counts the labels, so it may point at the very attribute to remove.
    int classIndex = rest.classIndex();
    rest.setClassIndex(-1);
    for (String name : removed) {
      int index = find(rest, name).index();
      rest.deleteAttributeAt(index);
      classIndex -= index < classIndex ? 1 : 0;
    }
    rest.setClassIndex(classIndex < rest.numAttributes() ? classIndex : -1);
    return rest;
  }

  /** The attributes that say where a row belongs, and nothing about the row. */
  Stream<String> notFeatures() {
    return Stream.of(group, fixed, fold).filter(name -> !name.isEmpty()).distinct();
  }

  /** Each row's value: a text, a number, or null where it is missing. */
  static List<Object> cells(Instances data, String name) {
    Attribute attribute = find(data, name);
    return cells(data, attribute, !isText(attribute));
  }

  private static List<Object> cells(Instances data, Attribute attribute, boolean asNumbers) {
    List<Object> cells = new ArrayList<>();
    for (Instance row : data) {
      if (row.isMissing(attribute)) {
        cells.add(null);
      } else {
        cells.add(asNumbers ? (Object) row.value(attribute) : row.stringValue(attribute));
      }
    }
    return cells;
  }

  private static boolean isText(Attribute attribute) {
    return attribute.type() != Attribute.NUMERIC;
  }

  private Stream<String> balanced() {
    return Stream.of(balance.split(",")).map(String::strip).filter(name -> !name.isEmpty());
  }

  private static Attribute find(Instances header, String name) {
    Attribute attribute = header.attribute(name);
    if (attribute == null) {
      String first =
          IntStream.range(0, Math.min(5, header.numAttributes()))
              .mapToObj(index -> header.attribute(index).name())
              .collect(Collectors.joining(", "));
      throw new IllegalArgumentException(
          "The data has no attribute named '" + name + "'. Its first ones are " + first + ".");
    }
    return attribute;
  }
}
