import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import meka.classifiers.multilabel.MajorityLabelset;
import meka.core.MLUtils;
import meka.experiment.evaluators.StratifiedCrossValidation;
import meka.experiment.evaluators.StratifiedPercentageSplit;
import mlstrat.mulan.Stratifier;
import mulan.data.MultiLabelInstances;
import weka.core.Instances;
import weka.core.Utils;
import weka.core.converters.ConverterUtils.DataSource;
import weka.filters.Filter;
import weka.filters.unsupervised.attribute.Reorder;
import weka.filters.unsupervised.instance.MultiLabelStratify;

/** Prints each row's part by the Mulan component, the Weka filter and the MEKA evaluator. */
public class Folds {
  private static final List<Instances> trainingSets = new ArrayList<>();

  /** Notes what MEKA trains it on. */
  public static class Spy extends MajorityLabelset {
    @Override
    public void buildClassifier(Instances data) throws Exception {
      trainingSets.add(data);
      super.buildClassifier(data);
    }
  }

  /** Takes an ARFF file, its XML, a method, a seed, and "3" for three folds or "70" for 70/30. */
  public static void main(String[] arguments) throws Exception {
    Instances data = DataSource.read(arguments[0]);
    // Each row carries its number as its weight, so that any file will do.
    for (int row = 0; row < data.size(); row++) {
      data.get(row).setWeight(row + 1);
    }
    boolean folds = arguments[4].equals("3");
    boolean mekaFile = data.relationName().matches(".*-C -?\\d+");
    String options = " -M " + arguments[2] + " -S " + arguments[3];
    int[] parts = new int[data.size()];

    MultiLabelInstances mulan = new MultiLabelInstances(data, arguments[1]);
    Stratifier stratifier = new Stratifier(arguments[2], Long.parseLong(arguments[3]));
    MultiLabelInstances[] split =
        folds ? stratifier.stratify(mulan, 3) : stratifier.stratify(mulan, new double[] {0.7, 0.3});
    Arrays.fill(parts, -1);
    for (int part = 0; part < split.length; part++) {
      for (var row : split[part].getDataSet()) {
        parts[(int) row.weight() - 1] = part;
      }
    }
    System.out.println(Arrays.toString(parts));

    MultiLabelStratify filter = new MultiLabelStratify();
    filter.setOptions(Utils.splitOptions((folds ? "-A -N 3" : "-A -P 70") + options));
    if (!mekaFile) {
      filter.setLabelsXml(new java.io.File(arguments[1]));
    }
    filter.setInputFormat(data);
    Instances numbered = Filter.useFilter(data, filter);
    var fold = numbered.attribute("fold");
    System.out.println(
        Arrays.toString(
            numbered.stream().mapToInt(row -> Integer.parseInt(row.toString(fold)) - 1).toArray()));

    Instances meka = mekaFile ? new Instances(data) : labelsFirst(mulan);
    MLUtils.prepareData(meka);
    var evaluator = folds ? new StratifiedCrossValidation() : new StratifiedPercentageSplit();
    evaluator.setOptions(Utils.splitOptions((folds ? "-F 3 -num-threads 1" : "-P 70") + options));
    evaluator.evaluate(new Spy(), meka);
    Arrays.fill(parts, -1);
    for (int run = 0; run < trainingSets.size(); run++) {
      boolean[] trained = new boolean[parts.length];
      trainingSets.get(run).forEach(row -> trained[(int) row.weight() - 1] = true);
      for (int row = 0; row < parts.length; row++) {
        parts[row] = folds ? (trained[row] ? parts[row] : run) : (trained[row] ? 0 : 1);
      }
    }
    System.out.println(Arrays.toString(parts));
  }

  private static Instances labelsFirst(MultiLabelInstances data) throws Exception {
    Reorder reorder = new Reorder();
    int[] order = Arrays.copyOf(data.getLabelIndices(), data.getNumLabels() + 1);
    order[data.getNumLabels()] = data.getFeatureIndices()[0];
    reorder.setAttributeIndicesArray(order);
    reorder.setInputFormat(data.getDataSet());
    Instances result = Filter.useFilter(data.getDataSet(), reorder);
    result.setRelationName("data: -C " + data.getNumLabels());
    return result;
  }
}
