import java.io.File;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Scanner;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import meka.classifiers.multilabel.MajorityLabelset;
import meka.core.MLUtils;
import meka.experiment.evaluators.StratifiedCrossValidation;
import meka.experiment.evaluators.StratifiedPercentageSplit;
import mlstrat.internal.Flags;
import mlstrat.mulan.Stratifier;
import mulan.data.MultiLabelInstances;
import weka.core.Instances;
import weka.core.Utils;
import weka.core.converters.ConverterUtils.DataSource;
import weka.filters.Filter;
import weka.filters.unsupervised.attribute.Reorder;
import weka.filters.unsupervised.instance.MultiLabelStratify;
import weka.knowledgeflow.Data;
import weka.knowledgeflow.FlowRunner;
import weka.knowledgeflow.StepManagerImpl;
import weka.knowledgeflow.steps.MultiLabelFoldMaker;

/**
 * Prints each row's part as a component gives it, with the seed 5. Each line of input has, between
 * tabs: the component, an ARFF file, its XML, "3" for three folds or "70" for 70/30, and options.
 */
public class Folds {
  private static final List<Instances> trainingSets = new ArrayList<>();

  private final Instances data;
  private final String xml;
  private final boolean isMekaFile;
  private final boolean folds;
  private final String[] options;
  private final int[] parts;

  /** Notes what MEKA trains it on. */
  public static class Spy extends MajorityLabelset {
    @Override
    public void buildClassifier(Instances data) throws Exception {
      trainingSets.add(data);
      super.buildClassifier(data);
    }
  }

  public static void main(String[] arguments) {
    PrintStream answers = System.out;
    System.setOut(System.err);
    for (Scanner input = new Scanner(System.in, "UTF-8"); input.hasNextLine(); ) {
      String[] request = input.nextLine().split("\t");
      try {
        Folds folds = new Folds(request);
        Folds.class.getMethod(request[0]).invoke(folds);
        answers.println(Arrays.toString(folds.parts));
      } catch (Exception e) {
        e.printStackTrace();
        answers.println(String.valueOf(e.getCause()).replaceAll("\\R", " "));
      }
    }
    System.exit(0);
  }

  private Folds(String[] request) throws Exception {
    data = DataSource.read(request[1]);
    // Each row carries its number as its weight, so that any file will do.
    for (int row = 0; row < data.size(); row++) {
      data.get(row).setWeight(row + 1);
    }
    xml = request[2];
    isMekaFile = data.relationName().matches(".*-C -?\\d+");
    folds = request[3].equals("3");
    options = Arrays.copyOfRange(request, 4, request.length);
    parts = new int[data.size()];
    Arrays.fill(parts, -1);
  }

  private String[] optionsWith(String more) throws Exception {
    List<String> all = new ArrayList<>(List.of(options));
    all.addAll(List.of(Utils.splitOptions(more + " -S 5")));
    return all.toArray(new String[0]);
  }

  private void note(Instances rows, int part) {
    rows.forEach(row -> parts[(int) row.weight() - 1] = part);
  }

  public void mulan() throws Exception {
    MultiLabelInstances all = new MultiLabelInstances(data, xml);
    Stratifier stratifier = new Stratifier("optimized", 5);
    new Flags(new Stratifier()).parse(stratifier, options);
    MultiLabelInstances[] split =
        folds ? stratifier.stratify(all, 3) : stratifier.stratify(all, new double[] {0.7, 0.3});
    IntStream.range(0, split.length).forEach(part -> note(split[part].getDataSet(), part));
  }

  public void filter() throws Exception {
    MultiLabelStratify filter = new MultiLabelStratify();
    filter.setOptions(optionsWith(folds ? "-A -N 3" : "-A -P 70"));
    filter.setLabelsXml(new File(isMekaFile ? "" : xml));
    filter.setInputFormat(data);
    Instances numbered = Filter.useFilter(data, filter);
    var fold = numbered.attribute("fold");
    Arrays.setAll(parts, row -> Integer.parseInt(numbered.get(row).toString(fold)) - 1);
  }

  /** The filter again, asked for one part at a time. */
  public void eachPart() throws Exception {
    for (int part = 0; part < 3; part++) {
      MultiLabelStratify filter = new MultiLabelStratify();
      filter.setOptions(optionsWith("-N 3 -F " + (part + 1)));
      filter.setInputFormat(data);
      note(Filter.useFilter(data, filter), part);
    }
  }

  /** In a flow that was saved and opened again. */
  public void step() throws Exception {
    MultiLabelFoldMaker step = new MultiLabelFoldMaker();
    new Flags(new MultiLabelFoldMaker()).parse(step, options);
    step.setNumFolds("3");
    step.setSeed("5");
    step.setLabelsXml(new File(isMekaFile ? "" : xml));
    StepManagerImpl[] steps = {
      new StepManagerImpl(new Source()), new StepManagerImpl(step), new StepManagerImpl(new Sink())
    };
    var flow = new weka.knowledgeflow.Flow();
    flow.addAll(List.of(steps));
    flow.connectSteps(steps[0], steps[1], "dataSet");
    flow.connectSteps(steps[1], steps[2], "trainingSet");
    flow.connectSteps(steps[1], steps[2], "testSet");
    Source.data = data;
    FlowRunner runner = new FlowRunner();
    runner.setFlow(weka.knowledgeflow.Flow.JSONToFlow(flow.toJSON()));
    runner.run();
    Instances[] training = new Instances[3];
    for (int count = 0; count < 6; count++) {
      Data set = Sink.received.poll(2, TimeUnit.MINUTES);
      int part = set.<Integer>getPayloadElement("aux_set_num") - 1;
      if (set.getConnectionName().equals("testSet")) {
        note(set.getPrimaryPayload(), part);
      } else {
        training[part] = set.getPrimaryPayload();
      }
    }
    int[] byTestSets = parts.clone();
    noteTrainingSets(List.of(training));
    if (!Arrays.equals(parts, byTestSets)) {
      throw new IllegalStateException("The training sets are not the other folds.");
    }
  }

  public void meka() throws Exception {
    Instances all = isMekaFile ? data : labelsFirst(new MultiLabelInstances(data, xml));
    MLUtils.prepareData(all);
    var evaluator = folds ? new StratifiedCrossValidation() : new StratifiedPercentageSplit();
    evaluator.setOptions(optionsWith(folds ? "-F 3 -num-threads 1" : "-P 70"));
    trainingSets.clear();
    evaluator.evaluate(new Spy(), all);
    noteTrainingSets(trainingSets);
  }

  private void noteTrainingSets(List<Instances> sets) {
    Arrays.fill(parts, folds ? -1 : 0);
    for (int run = 0; run < sets.size(); run++) {
      boolean[] trained = new boolean[parts.length];
      sets.get(run).forEach(row -> trained[(int) row.weight() - 1] = true);
      for (int row = 0; row < parts.length; row++) {
        // A row that two runs leave out gets a part that does not exist.
        parts[row] = trained[row] ? parts[row] : !folds ? 1 : parts[row] == -1 ? run : -2;
      }
    }
  }

  private static Instances labelsFirst(MultiLabelInstances data) throws Exception {
    Reorder reorder = new Reorder();
    IntStream labels = Arrays.stream(data.getLabelIndices());
    IntStream features = Arrays.stream(data.getFeatureIndices()).sorted().limit(9);
    reorder.setAttributeIndicesArray(IntStream.concat(labels, features).toArray());
    reorder.setInputFormat(data.getDataSet());
    Instances result = Filter.useFilter(data.getDataSet(), reorder);
    result.setRelationName("data: -C " + data.getNumLabels());
    return result;
  }
}
