package mlstrat.bridge.fast;

import java.util.Arrays;
import java.util.BitSet;
import mulan.data.MultiLabelInstances;
import mulan.transformations.BinaryRelevanceTransformation;
import weka.core.Instances;

/** Parts the labels of training rows from their features. */
public final class Labels {
  private Labels() {}

  /** For each label, the rows that have it. */
  public static BitSet[] positiveRows(Instances data, int[] labelIndices) {
    BitSet[] positives = new BitSet[labelIndices.length];
    Arrays.setAll(positives, label -> new BitSet());
    for (int row = 0; row < data.numInstances(); row++) {
      double[] cells = data.instance(row).toDoubleArray();
      for (int label = 0; label < labelIndices.length; label++) {
        if (cells[labelIndices[label]] == 1) {
          positives[label].set(row);
        }
      }
    }
    return positives;
  }

  /** The names of the attributes at these indices. */
  public static String[] names(Instances data, int[] labelIndices) {
    return Arrays.stream(labelIndices)
        .mapToObj(index -> data.attribute(index).name())
        .toArray(String[]::new);
  }

  /** The rows' features, and then the first label as the class. */
  public static Instances removed(MultiLabelInstances train) throws Exception {
    return new BinaryRelevanceTransformation(train).transformInstances(0);
  }

  /** Gives a test row that form. A transformation keeps its rows, so this one is given none. */
  public static BinaryRelevanceTransformation remover(MultiLabelInstances train) throws Exception {
    Instances header = new Instances(train.getDataSet(), 0);
    return new BinaryRelevanceTransformation(
        new MultiLabelInstances(header, train.getLabelsMetaData()));
  }
}
