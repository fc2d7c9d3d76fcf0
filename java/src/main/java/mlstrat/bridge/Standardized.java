package mlstrat.bridge;

import java.util.Arrays;
import mulan.classifier.MultiLabelLearner;
import mulan.classifier.MultiLabelOutput;
import mulan.data.MultiLabelInstances;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;
import weka.filters.Filter;
import weka.filters.unsupervised.attribute.Standardize;

/**
 * A perceptron whose numeric features get mean 0 and deviation 1, by the training rows alone.
 *
 * <p>It also gets a constant feature. Mulan's MMP never updates its bias, so on centred features
 * it could not otherwise learn which labels are common.
 */
public final class Standardized extends Wrapper {
  private static final long serialVersionUID = 1L;

  private final Standardize filter = new Standardize();

  /** With the constant feature. A model of release 0.3.0 or earlier has none. */
  private Instances header;

  private double constant;

  /** Wraps a learner that does not scale its input. */
  public Standardized(MultiLabelLearner learner) {
    super(learner);
  }

  @Override
  protected void buildInternal(MultiLabelInstances train) throws Exception {
    filter.setInputFormat(train.getDataSet());
    Instances rows = Filter.useFilter(train.getDataSet(), filter);
    // As long as a typical row, so that the bias moves as quickly as the weights together.
    long numeric = Arrays.stream(featureIndices).filter(f -> rows.attribute(f).isNumeric()).count();
    constant = Math.sqrt(Math.max(1, numeric));
    String name = "constant";
    while (rows.attribute(name) != null) {
      name += "_";
    }
    int last = rows.numAttributes();
    rows.insertAttributeAt(new Attribute(name), last);
    rows.forEach(row -> row.setValue(last, constant));
    header = new Instances(rows, 0);
    baseLearner.build(train.reintegrateModifiedDataSet(rows));
  }

  @Override
  protected MultiLabelOutput makePredictionInternal(Instance instance) throws Exception {
    filter.input(instance);
    Instance row = filter.output();
    if (header != null) {
      int last = row.numAttributes();
      row.setDataset(null);
      row.insertAttributeAt(last);
      row.setValue(last, constant);
      row.setDataset(header);
    }
    return baseLearner.makePrediction(row);
  }
}
