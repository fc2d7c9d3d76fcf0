package mlstrat.learners;

import java.io.Serializable;
import java.util.Arrays;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SparseInstance;
import weka.filters.Filter;
import weka.filters.unsupervised.attribute.NominalToBinary;
import weka.filters.unsupervised.attribute.Normalize;
import weka.filters.unsupervised.attribute.Remove;
import weka.filters.unsupervised.attribute.ReplaceMissingValues;

/** Turns a row's features into numbers from 0 to 1, with the filters that Weka's SMO uses. */
final class Encoder implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Filter[] filters;

  Encoder(Examples examples) throws Exception {
    Remove labels = new Remove();
    labels.setAttributeIndicesArray(examples.labelIndices);
    filters =
        new Filter[] {labels, new ReplaceMissingValues(), new NominalToBinary(), new Normalize()};
    Instances rows = new Instances(examples.rows);
    rows.setClassIndex(-1);
    for (Filter filter : filters) {
      Learner.stopIfInterrupted();
      filter.setInputFormat(rows);
      rows = Filter.useFilter(rows, filter);
    }
  }

  /** The numbers, and last a 1 whose weight is the bias. */
  SparseInstance encode(Instance row) throws Exception {
    for (Filter filter : filters) {
      filter.input(row);
      row = filter.output();
    }
    double[] values = Arrays.copyOf(row.toDoubleArray(), row.numAttributes() + 1);
    Learner.require(
        Arrays.stream(values).allMatch(Double::isFinite), "A feature's value is infinite.");
    values[values.length - 1] = 1;
    return new SparseInstance(1, values);
  }
}
