package mlstrat.bridge;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import mulan.data.MultiLabelInstances;
import mulan.transformations.multiclass.Copy;
import mulan.transformations.multiclass.MultiClassTransformation;
import weka.core.Instance;
import weka.core.Instances;

/**
 * Keeps only the commonest or the rarest label of each row, and leaves out rows that have none.
 *
 * <p>Mulan's own takes the first label for a candidate in every row, whether or not it is there.
 */
public final class SelectByFrequency implements MultiClassTransformation, Serializable {
  private static final long serialVersionUID = 1L;

  private final boolean commonest;

  /** Of equally frequent labels, the first is kept. */
  public SelectByFrequency(boolean commonest) {
    this.commonest = commonest;
  }

  @Override
  public Instances transformInstances(MultiLabelInstances data) throws Exception {
    Instances rows = new Instances(data.getDataSet());
    int[] labels = data.getLabelIndices();
    int[] counts = new int[rows.numAttributes()];
    rows.forEach(row -> labelsOf(row, labels).forEach(label -> counts[label]++));
    int sign = commonest ? -1 : 1;
    for (Instance row : rows) {
      labelsOf(row, labels).stream()
          .sorted(Comparator.comparingInt(label -> sign * counts[label]))
          .skip(1)
          .forEach(label -> row.setValue(label, "0"));
    }
    return new Copy().transformInstances(data.reintegrateModifiedDataSet(rows));
  }

  private static List<Integer> labelsOf(Instance row, int[] labels) {
    return Arrays.stream(labels)
        .filter(label -> row.stringValue(label).equals("1"))
        .boxed()
        .collect(Collectors.toList());
  }
}
