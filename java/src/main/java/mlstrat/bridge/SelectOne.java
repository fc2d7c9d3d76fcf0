package mlstrat.bridge;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import mulan.data.MultiLabelInstances;
import mulan.transformations.multiclass.Copy;
import mulan.transformations.multiclass.MultiClassTransformation;
import weka.core.Instance;
import weka.core.Instances;

/** Keeps one label of each row as its class, and leaves out rows that have none. */
abstract class SelectOne implements MultiClassTransformation, Serializable {
  private static final long serialVersionUID = 1L;

  /** What picks one of a row's labels. Labels are known by their attributes' positions. */
  abstract ToIntFunction<List<Integer>> chooser(Instances rows, int[] labels);

  @Override
  public Instances transformInstances(MultiLabelInstances data) throws Exception {
    Instances rows = new Instances(data.getDataSet());
    int[] labels = data.getLabelIndices();
    ToIntFunction<List<Integer>> chooser = chooser(rows, labels);
    for (Instance row : rows) {
      List<Integer> present = labelsOf(row, labels);
      if (!present.isEmpty()) {
        int kept = chooser.applyAsInt(present);
        present.forEach(label -> row.setValue(label, "0"));
        row.setValue(kept, "1");
      }
    }
    return new Copy().transformInstances(data.reintegrateModifiedDataSet(rows));
  }

  static List<Integer> labelsOf(Instance row, int[] labels) {
    return Arrays.stream(labels)
        .filter(label -> row.stringValue(label).equals("1"))
        .boxed()
        .collect(Collectors.toList());
  }
}
