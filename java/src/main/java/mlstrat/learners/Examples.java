package mlstrat.learners;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import mulan.data.MultiLabelInstances;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;

/** The training rows, checked, with their labels as booleans. Rows of weight 0 are left out. */
final class Examples {
  final Instances rows;
  final int[] features;
  final int[] labelIndices;

  /** By row and label. */
  final boolean[][] labels;

  Examples(MultiLabelInstances train) {
    rows = new Instances(train.getDataSet(), 0);
    train.getDataSet().stream().filter(row -> row.weight() > 0).forEach(rows::add);
    Learner.require(!rows.isEmpty(), "There are no rows to train on.");
    features = Arrays.stream(train.getFeatureIndices()).sorted().toArray();
    for (int feature : features) {
      Attribute attribute = rows.attribute(feature);
      Learner.require(
          attribute.isNominal() || attribute.isNumeric(),
          String.format(
              "Cannot handle %s attributes, such as '%s'.",
              Attribute.typeToString(attribute), attribute.name()));
    }
    labelIndices = train.getLabelIndices();
    labels = rows.stream().map(this::labelsOf).toArray(boolean[][]::new);
  }

  private boolean[] labelsOf(Instance row) {
    boolean[] has = new boolean[labelIndices.length];
    for (int label = 0; label < has.length; label++) {
      Attribute attribute = rows.attribute(labelIndices[label]);
      if (row.isMissing(attribute)) {
        throw new IllegalArgumentException("The label '" + attribute.name() + "' is missing.");
      }
      has[label] = row.stringValue(attribute).equals("1");
    }
    return has;
  }

  int size() {
    return rows.size();
  }

  /** The labels that a row has, or those that it lacks. */
  int[] labelsWhere(int row, boolean has) {
    return IntStream.range(0, labelIndices.length).filter(l -> labels[row][l] == has).toArray();
  }

  /** The pairs of a label that a row has and one that it lacks. */
  int pairs(int row) {
    int relevant = labelsWhere(row, true).length;
    return relevant * (labelIndices.length - relevant);
  }

  /** For each row, its weight where it has a label and 0 elsewhere, and last its weight. */
  double[][] counts() {
    double[][] counts = new double[size()][labelIndices.length + 1];
    for (int row = 0; row < size(); row++) {
      double weight = rows.get(row).weight();
      counts[row][labelIndices.length] = weight;
      for (int label : labelsWhere(row, true)) {
        counts[row][label] = weight;
      }
    }
    return counts;
  }

  List<Column> columns() throws InterruptedException {
    List<Column> columns = new ArrayList<>();
    for (int feature : features) {
      Learner.stopIfInterrupted();
      columns.add(Column.of(rows.attribute(feature), rows.attributeToDoubleArray(feature)));
    }
    return columns;
  }
}
