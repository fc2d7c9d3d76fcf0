package mlstrat.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;

/**
 * One label attribute as the worker takes it: its declared values, and the cells that are not 0.
 * What the values mean is left to Python, so that a file has the same labels there and here.
 */
final class LabelColumn {
  private final Attribute attribute;
  private final StringJoiner rows = new StringJoiner(",", "[", "]");
  private final StringJoiner cells = new StringJoiner(",", "[", "]");

  private LabelColumn(Attribute attribute) {
    if (!attribute.isNominal() && attribute.type() != Attribute.NUMERIC) {
      throw new IllegalArgumentException(
          String.format(
              "The label '%s' is a %s attribute. Labels must be nominal or numeric.",
              attribute.name(), Attribute.typeToString(attribute)));
    }
    this.attribute = attribute;
  }

  /** A JSON array of the attributes with the given indices. */
  static String toJson(Instances data, int[] labels, boolean allowMissing) {
    LabelColumn[] byIndex = new LabelColumn[data.numAttributes()];
    for (int label : labels) {
      byIndex[label] = new LabelColumn(data.attribute(label));
    }
    for (int row = 0; row < data.size(); row++) {
      Instance instance = data.get(row);
      for (int stored = 0; stored < instance.numValues(); stored++) {
        LabelColumn column = byIndex[instance.index(stored)];
        if (column != null) {
          column.add(row, instance.valueSparse(stored), allowMissing);
        }
      }
    }
    List<String> columns = new ArrayList<>();
    for (int label : labels) {
      columns.add(byIndex[label].toJson());
    }
    return columns.toString();
  }

  private String toJson() {
    List<String> values = new ArrayList<>();
    for (int position = 0; position < attribute.numValues(); position++) {
      values.add(Json.quote(attribute.value(position)));
    }
    return String.format(
        "{\"name\":%s,\"values\":%s,\"rows\":%s,\"cells\":%s}",
        Json.quote(attribute.name()), values, rows, cells);
  }

  private void add(int row, double value, boolean allowMissing) {
    if (Double.isNaN(value) && !allowMissing) {
      throw new IllegalArgumentException(
          "The label '"
              + attribute.name()
              + "' is missing in row "
              + (row + 1)
              + ". If that means negative, set missingAsNegative (-missing-negative). If it was not"
              + " measured, set missingAsUnknown (-missing-unknown).");
    }
    if (value != 0) {
      rows.add(Integer.toString(row));
      cells.add(Double.isNaN(value) ? "null" : Double.toString(value));
    }
  }
}
