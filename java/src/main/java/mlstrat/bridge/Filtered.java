package mlstrat.bridge;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import mulan.classifier.MultiLabelLearner;
import mulan.classifier.MultiLabelOutput;
import mulan.data.MultiLabelInstances;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SparseInstance;
import weka.filters.Filter;
import weka.filters.unsupervised.attribute.Remove;
import weka.filters.unsupervised.attribute.StringToWordVector;

/** A learner whose features pass a filter, which sees neither the labels nor the test rows. */
public final class Filtered extends Wrapper {
  private static final long serialVersionUID = 1L;

  private final Remove withoutLabels = new Remove();
  private final Filter filter;

  /** The filter's features, and then the labels. */
  private Instances header;

  /** Trains this filter itself. It must keep the rows in their order. */
  public Filtered(MultiLabelLearner learner, Filter filter) {
    super(learner);
    this.filter = filter;
  }

  @Override
  protected void buildInternal(MultiLabelInstances train) throws Exception {
    Instances rows = train.getDataSet();
    withoutLabels.setAttributeIndicesArray(labelIndices);
    withoutLabels.setInputFormat(rows);
    Instances features = Filter.useFilter(rows, withoutLabels);
    features.setClassIndex(-1);
    filter.setInputFormat(features);
    Instances filtered = Filter.useFilter(features, filter);
    check(filtered, rows.size());
    if (filter instanceof StringToWordVector) {
      // A model that names a file loads only with trust.
      ((StringToWordVector) filter).setDictionaryFileToSaveTo(null);
    }

    header = newHeader(filtered, rows);
    Instances joined = newHeader(filtered, rows);
    for (int row = 0; row < rows.size(); row++) {
      joined.add(withLabels(filtered.get(row), rows.get(row)));
    }
    baseLearner.build(train.reintegrateModifiedDataSet(joined));
  }

  private static void check(Instances filtered, int rows) {
    if (filtered.size() != rows) {
      throw new IllegalArgumentException("the filter adds or removes rows, and may not");
    }
    if (filtered.numAttributes() == 0) {
      throw new IllegalArgumentException("the filter leaves no feature");
    }
    if (filtered.checkForStringAttributes()) {
      throw new IllegalArgumentException(
          "some features are still text after the filter. Use StringToWordVector");
    }
  }

  /** Its attributes are new ones, since Stacking renumbers those that it trains on. */
  private Instances newHeader(Instances filtered, Instances rows) {
    Set<String> taken = new HashSet<>(ReservedNames.ALL);
    Arrays.stream(labelIndices).forEach(label -> taken.add(rows.attribute(label).name()));
    ArrayList<Attribute> attributes = new ArrayList<>();
    for (int feature = 0; feature < filtered.numAttributes(); feature++) {
      String name = filtered.attribute(feature).name();
      while (!taken.add(name)) {
        name += "_";
      }
      attributes.add(filtered.attribute(feature).copy(name));
    }
    for (int label : labelIndices) {
      attributes.add((Attribute) rows.attribute(label).copy());
    }
    return new Instances(rows.relationName(), attributes, 0);
  }

  private Instance withLabels(Instance features, Instance original) {
    double[] cells = Arrays.copyOf(features.toDoubleArray(), header.numAttributes());
    for (int label = 0; label < numLabels; label++) {
      cells[features.numAttributes() + label] = original.value(labelIndices[label]);
    }
    if (features instanceof SparseInstance) {
      return new SparseInstance(original.weight(), cells);
    }
    return new DenseInstance(original.weight(), cells);
  }

  @Override
  protected MultiLabelOutput makePredictionInternal(Instance instance) throws Exception {
    withoutLabels.input(instance);
    filter.input(withoutLabels.output());
    filter.batchFinished();
    Instance row = withLabels(filter.output(), instance);
    row.setDataset(header);
    return baseLearner.makePrediction(row);
  }
}
