package mlstrat.bridge;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import mulan.classifier.lazy.IBLR_ML;
import mulan.data.MultiLabelInstances;
import weka.classifiers.Classifier;
import weka.classifiers.SingleClassifierEnhancer;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;

/** Mulan's IBLR-ML. The original predicts from rows with no header, which Weka now refuses. */
public final class InstanceBasedLogistic extends IBLR_ML {
  private static final long serialVersionUID = 1L;

  private final boolean withFeatures;

  /** With features, the regressions get them beside the neighbours' labels: IBLR-ML+. */
  public InstanceBasedLogistic(int neighbours, boolean withFeatures) {
    super(neighbours, withFeatures);
    this.withFeatures = withFeatures;
  }

  @Override
  protected void buildInternal(MultiLabelInstances rows) throws Exception {
    super.buildInternal(rows);
    ArrayList<Attribute> attributes = new ArrayList<>();
    for (int input = 0; input < (withFeatures ? train.numAttributes() : numLabels); input++) {
      attributes.add(new Attribute("input " + input));
    }
    attributes.add(new Attribute("label", List.of("0", "1")));
    Instances header = new Instances("neighbours", attributes, 0);
    header.setClassIndex(attributes.size() - 1);

    Field field = IBLR_ML.class.getDeclaredField("classifier");
    field.setAccessible(true);
    Classifier[] regressions = (Classifier[]) field.get(this);
    for (int label = 0; label < numLabels; label++) {
      regressions[label] = new WithHeader(regressions[label], header);
    }
  }

  private static final class WithHeader extends SingleClassifierEnhancer {
    private static final long serialVersionUID = 1L;

    private final Instances header;

    WithHeader(Classifier trained, Instances header) {
      setClassifier(trained);
      this.header = header;
    }

    @Override
    public void buildClassifier(Instances rows) throws Exception {
      getClassifier().buildClassifier(rows);
    }

    @Override
    public double[] distributionForInstance(Instance row) throws Exception {
      row.setDataset(header);
      row.setClassMissing();
      return getClassifier().distributionForInstance(row);
    }
  }
}
