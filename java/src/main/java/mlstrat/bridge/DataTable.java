package mlstrat.bridge;

import java.text.ParseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import mulan.data.InvalidDataFormatException;
import mulan.data.LabelNodeImpl;
import mulan.data.LabelsMetaDataImpl;
import mulan.data.MultiLabelInstances;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SparseInstance;

/**
 * A data set that arrives from Python as arrays, and hands out any of its rows.
 *
 * <p>Each selection gets attributes of its own, because Mulan's stacking renumbers the ones that it
 * is given. The cells are shared: Weka copies them before it changes one.
 */
public final class DataTable {
  private final String relation;
  private final List<Column> columns = new ArrayList<>();
  private final Map<String, String> parentOfLabel = new LinkedHashMap<>();
  private final List<Instance> rows = new ArrayList<>();

  /** An empty table. Add the attributes, then the labels and rows. */
  public DataTable(String relation) {
    this.relation = relation;
  }

  /** Adds a numeric, nominal, string or date attribute. Its cells are positions in texts. */
  public void addAttribute(String name, String kind, String[] texts, String dateFormat)
      throws ParseException {
    columns.add(new Column(name, kind, texts, dateFormat));
  }

  /** Marks an attribute as a label. The parent is null at the top of the hierarchy. */
  public void addLabel(String name, String parent) {
    parentOfLabel.put(name, parent);
  }

  /** Appends some rows, whose cells come in compressed sparse form. */
  public void addRows(
      long[] starts, int[] indices, double[] values, double[] weights, boolean[] sparse) {
    for (int row = 0; row < weights.length; row++) {
      int[] stored = Arrays.copyOfRange(indices, (int) starts[row], (int) starts[row + 1]);
      double[] cells = new double[sparse[row] ? stored.length : columns.size()];
      for (int i = 0; i < stored.length; i++) {
        double value = values[(int) starts[row] + i];
        cells[sparse[row] ? i : stored[i]] = columns.get(stored[i]).cell(value);
      }
      rows.add(
          sparse[row]
              ? new SparseInstance(weights[row], cells, stored, columns.size())
              : new DenseInstance(weights[row], cells));
    }
  }

  /** These rows, in this order, for Weka. */
  public Instances instances(int[] selected) {
    ArrayList<Attribute> attributes = new ArrayList<>(columns.size());
    columns.forEach(column -> attributes.add(column.newAttribute()));
    Instances instances = new Instances(relation, attributes, selected.length);
    for (int row : selected) {
      instances.add(rows.get(row));
    }
    return instances;
  }

  /** These rows, in this order, for Mulan. */
  public MultiLabelInstances multiLabelInstances(int[] selected) throws InvalidDataFormatException {
    Map<String, LabelNodeImpl> nodes = new LinkedHashMap<>();
    parentOfLabel.keySet().forEach(name -> nodes.put(name, new LabelNodeImpl(name)));
    List<LabelNodeImpl> roots = new ArrayList<>();
    parentOfLabel.forEach(
        (name, parent) -> {
          if (parent == null) {
            roots.add(nodes.get(name));
          } else {
            nodes.get(parent).addChildNode(nodes.get(name));
          }
        });
    // Adding a root indexes its descendants, so the tree has to be complete by now.
    LabelsMetaDataImpl labels = new LabelsMetaDataImpl();
    roots.forEach(labels::addRootNode);
    return new MultiLabelInstances(instances(selected), labels);
  }

  private static final class Column {
    private final String name;
    private final String kind;
    private final String[] texts;
    private final String dateFormat;
    private final double[] cellOfText;

    Column(String name, String kind, String[] texts, String dateFormat) throws ParseException {
      this.name = name;
      this.kind = kind;
      this.texts = texts;
      this.dateFormat = dateFormat;
      Attribute attribute = newAttribute();
      cellOfText = new double[texts.length];
      for (int i = 0; i < texts.length; i++) {
        cellOfText[i] =
            attribute.isDate() ? attribute.parseDate(texts[i]) : attribute.indexOfValue(texts[i]);
      }
    }

    double cell(double value) {
      return texts.length == 0 || Double.isNaN(value) ? value : cellOfText[(int) value];
    }

    Attribute newAttribute() {
      switch (kind) {
        case "nominal":
          return new Attribute(name, Arrays.asList(texts));
        case "date":
          return new Attribute(name, dateFormat);
        case "string":
          Attribute attribute = new Attribute(name, (List<String>) null);
          Arrays.stream(texts).forEach(attribute::addStringValue);
          return attribute;
        default:
          return new Attribute(name);
      }
    }
  }
}
