package mlstrat.learners;

import java.util.Locale;
import java.util.Random;
import mlstrat.Fixtures;
import mulan.data.LabelNodeImpl;
import mulan.data.LabelsMetaDataImpl;
import mulan.data.MultiLabelInstances;
import weka.core.Instances;

/** Small data sets. Attributes that are declared with no type are the labels. */
final class Tables {
  private Tables() {}

  /** From declarations with semicolons between, and rows with spaces between. */
  static MultiLabelInstances of(String declarations, String rows) throws Exception {
    StringBuilder arff = new StringBuilder("@relation table\n");
    LabelsMetaDataImpl labels = new LabelsMetaDataImpl();
    for (String declaration : declarations.split("; ")) {
      boolean isLabel = !declaration.contains(" ");
      arff.append("@attribute ").append(declaration).append(isLabel ? " {0,1}\n" : "\n");
      if (isLabel) {
        labels.addRootNode(new LabelNodeImpl(declaration));
      }
    }
    Instances data = Fixtures.arff(arff + "@data\n" + rows.strip().replace(' ', '\n'));
    return new MultiLabelInstances(data, labels);
  }

  /** Negative, zero, missing and nominal values, with a label between the features. */
  static MultiLabelInstances awkward(int rows, long seed) throws Exception {
    Random random = new Random(seed);
    StringBuilder text = new StringBuilder();
    for (int row = 0; row < rows; row++) {
      int size = random.nextInt(7) - 3;
      int colour = random.nextInt(3);
      double amount = random.nextBoolean() ? 0 : random.nextDouble();
      boolean[] labels = {size > 0, colour == 1, amount > 0.3, size < 0 && colour == 0};
      for (int label = 0; label < labels.length; label++) {
        labels[label] ^= random.nextInt(10) == 0;
      }
      text.append(
          String.format(
                  Locale.ROOT,
                  "%s,%b,%s,%.2f,%b,%b,%b ",
                  random.nextInt(10) == 0 ? "?" : size,
                  labels[0],
                  random.nextInt(10) == 0 ? "?" : "rgb".charAt(colour),
                  amount,
                  labels[1],
                  labels[2],
                  labels[3])
              .replace("true", "1")
              .replace("false", "0"));
    }
    return of("size numeric; a; colour {r,g,b}; amount numeric; b; c; d", text.toString());
  }
}
