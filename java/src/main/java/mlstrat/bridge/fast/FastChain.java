package mlstrat.bridge.fast;

import de.bwaldvogel.liblinear.Feature;
import de.bwaldvogel.liblinear.FeatureNode;
import de.bwaldvogel.liblinear.Model;
import de.bwaldvogel.liblinear.SharedFeatures;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import mulan.classifier.MultiLabelOutput;
import mulan.classifier.transformation.ClassifierChain;
import mulan.data.DataUtils;
import mulan.data.MultiLabelInstances;
import weka.classifiers.functions.LibLINEAR;
import weka.classifiers.meta.FilteredClassifier;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;

/**
 * A classifier chain over LibLINEAR. The rows are encoded once, with every label as a feature, and
 * each link is trained on the columns that it may see.
 */
public final class FastChain extends ClassifierChain {
  private static final long serialVersionUID = 1L;

  /** The label of each link. */
  private int[] order;

  /** The attributes, and then a class that the encoder needs and no link uses. */
  private Instances header;

  private RowEncoder encoder;
  private int[] columnOfLabel;
  private Model[] links;

  /** Chains the labels in the order of their attributes. */
  public FastChain(LibLINEAR base) {
    super(base);
  }

  FastChain(LibLINEAR base, int[] order) {
    super(base);
    this.order = order;
  }

  @Override
  protected void buildInternal(MultiLabelInstances train) throws Exception {
    if (order == null) {
      order = IntStream.range(0, numLabels).toArray();
    }
    Instances data = train.getDataSet();
    if (!data.allInstanceWeightsIdentical()) {
      // Each of Mulan's links is a FilteredClassifier, and all of them draw this same sample.
      int seed = new FilteredClassifier().getSeed();
      data = data.resampleWithWeights(data.getRandomNumberGenerator(seed));
    }
    header = withSpareClass(data);
    Instances rows = new Instances(header, data.numInstances());
    for (Instance row : data) {
      rows.add(withSpareClass(row, row.toDoubleArray()));
    }
    columnOfLabel = encodedColumns();
    encoder = new RowEncoder();
    trainLinks(encoder.fit(baseClassifier, rows), Labels.positiveRows(data, labelIndices));
  }

  private void trainLinks(SharedFeatures features, BitSet[] positives) throws InterruptedException {
    // At first the spare class and all labels are hidden.
    BitSet hidden = new BitSet();
    hidden.set(encoder.width() - 1);
    Arrays.stream(columnOfLabel).forEach(hidden::set);
    links = new Model[numLabels];
    for (int link = 0; link < numLabels; link++) {
      int label = order[link];
      hidden.clear(columnOfLabel[label]);
      int[] classes = features.classesOf(positives[label]);
      links[link] = features.train(classes, columnsFor(label, hidden));
    }
  }

  private static Instances withSpareClass(Instances data) {
    String name = "class";
    while (data.attribute(name) != null) {
      name += "_";
    }
    Instances header = new Instances(data, 0);
    header.insertAttributeAt(new Attribute(name, List.of("0", "1")), header.numAttributes());
    header.setClassIndex(header.numAttributes() - 1);
    return header;
  }

  private Instance withSpareClass(Instance row, double[] cells) {
    double[] longer = Arrays.copyOf(cells, cells.length + 1);
    Instance made = DataUtils.createInstance(row, row.weight(), longer);
    made.setDataset(header);
    return made;
  }

  /** Where the labels stand once a nominal attribute of over two values has a column for each. */
  private int[] encodedColumns() {
    int[] starts = new int[header.numAttributes()];
    for (int index = 1; index < starts.length; index++) {
      Attribute before = header.attribute(index - 1);
      boolean spread = before.isNominal() && before.numValues() > 2;
      starts[index] = starts[index - 1] + (spread ? before.numValues() : 1);
    }
    return Arrays.stream(labelIndices).map(index -> starts[index]).toArray();
  }

  /** What LibLINEAR would see, up to the bias. It leaves the class's own place empty. */
  private int[] columnsFor(int label, BitSet hidden) {
    return IntStream.rangeClosed(0, encoder.width())
        .filter(column -> !hidden.get(column))
        .map(column -> column == columnOfLabel[label] ? SharedFeatures.EMPTY : column)
        .toArray();
  }

  @Override
  protected MultiLabelOutput makePredictionInternal(Instance instance) throws Exception {
    double[] cells = instance.toDoubleArray();
    for (int index : labelIndices) {
      cells[index] = 0;
    }
    Feature[] row = encoder.encode(withSpareClass(instance, cells));
    boolean[] bipartition = new boolean[numLabels];
    double[] confidences = new double[numLabels];
    for (int link = 0; link < numLabels; link++) {
      int label = order[link];
      double[] distribution = encoder.distribution(links[link], row, 2);
      bipartition[label] = distribution[1] >= distribution[0];
      confidences[label] = distribution[1];
      if (bipartition[label]) {
        // Normalising keeps a 1, unless the label never varied, and then it has no weight.
        row = withOne(row, columnOfLabel[label] + 1);
      }
    }
    return new MultiLabelOutput(bipartition, confidences);
  }

  /** The row with a 1 at this index. It stays sorted, because the order decides the rounding. */
  private static Feature[] withOne(Feature[] row, int index) {
    Feature[] longer = Arrays.copyOf(row, row.length + 1);
    int place = row.length;
    while (place > 0 && row[place - 1].getIndex() > index) {
      longer[place] = row[place - 1];
      place--;
    }
    longer[place] = new FeatureNode(index, 1);
    return longer;
  }

  @Override
  public String toString() {
    if (!isModelInitialized()) {
      return globalInfo();
    }
    StringBuilder text = new StringBuilder(encoder.heading("Classifier chain", "label"));
    String[] names = Labels.names(header, labelIndices);
    for (int link = 0; link < numLabels; link++) {
      text.append(encoder.describe("Label " + names[order[link]], links[link], 1));
    }
    return text.toString();
  }
}
