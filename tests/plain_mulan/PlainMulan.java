import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import mulan.classifier.MultiLabelLearner;
import mulan.classifier.lazy.*;
import mulan.classifier.meta.*;
import mulan.classifier.meta.thresholding.*;
import mulan.classifier.neural.*;
import mulan.classifier.transformation.*;
import mulan.data.MultiLabelInstances;
import mulan.evaluation.Evaluator;
import mulan.evaluation.measure.*;
import mulan.transformations.multiclass.*;
import weka.classifiers.Classifier;
import weka.classifiers.evaluation.ThresholdCurve;
import weka.classifiers.functions.LibLINEAR;
import weka.classifiers.trees.J48;
import weka.core.Instances;
import weka.core.Utils;
import weka.filters.Filter;
import weka.filters.unsupervised.attribute.AddExpression;
import weka.filters.unsupervised.attribute.Center;
import weka.filters.unsupervised.attribute.Normalize;
import weka.filters.unsupervised.attribute.Standardize;

/**
 * Cross-validation as a Mulan user writes it: Mulan's loader, learners, Evaluator and measures, and
 * nothing from this project. It is the oracle of the tests and the peer of the benchmark.
 *
 * <p>Arguments: ARFF, XML, a file with each row's fold (-1 for a row that is never tested), the
 * output file, "seven" or "all" measures, the seconds after which no fold after the second starts, and
 * the learners.
 */
public class PlainMulan {
  public static void main(String[] args) throws Exception {
    long started = System.nanoTime();
    int[] foldOfRow = Files.lines(Path.of(args[2])).mapToInt(Integer::parseInt).toArray();
    int folds = java.util.Arrays.stream(foldOfRow).max().getAsInt() + 1;
    try (PrintWriter out = new PrintWriter(args[3])) {
      for (String name : List.of(args).subList(6, args.length)) {
        MultiLabelInstances data = null;
        for (int fold = 0; fold < folds; fold++) {
          if (fold >= 2 && (System.nanoTime() - started) / 1e9 > Double.parseDouble(args[5])) {
            break;
          }
          // Stacking corrupts the header that the folds share.
          if (data == null || name.equals("Stacking")) {
            data = new MultiLabelInstances(args[0], args[1]);
          }
          Instances train = new Instances(data.getDataSet(), 0);
          Instances test = new Instances(data.getDataSet(), 0);
          for (int row = 0; row < foldOfRow.length; row++) {
            (foldOfRow[row] == fold ? test : train).add(data.getDataSet().instance(row));
          }
          for (Filter filter : filters(name, data.getFeatureIndices().length)) {
            filter.setInputFormat(train);
            train = Filter.useFilter(train, filter);
            test = Filter.useFilter(test, filter);
          }
          MultiLabelLearner learner = learner(name);
          learner.build(new MultiLabelInstances(train, data.getLabelsMetaData()));
          MultiLabelInstances tested = new MultiLabelInstances(test, data.getLabelsMetaData());
          List<Measure> measures = measures(data, args[4].equals("all"));
          for (Measure measure : new Evaluator().evaluate(learner, tested, measures).getMeasures()) {
            out.println(name + "\t" + fold + "\t" + measure.getName() + "\t" + measure.getValue());
          }
          out.println(name + "\t" + fold + "\tclock\t" + (System.nanoTime() - started) / 1e9);
        }
      }
    }
  }

  static Classifier logistic() throws Exception {
    LibLINEAR classifier = new LibLINEAR();
    classifier.setOptions(Utils.splitOptions("-S 0 -C 1 -B 1 -P"));
    return classifier;
  }

  static List<Filter> filters(String name, int features) {
    if (name.equals("MMP")) {
      AddExpression constant = new AddExpression();
      constant.setExpression("sqrt(" + features + ")");
      return List.of(new Standardize(), constant);
    }
    return name.equals("BPMLL") ? List.of(new Normalize(), new Center()) : List.of();
  }

  static <T extends LabelPowerset> T seeded(T learner) {
    learner.setConfidenceCalculationMethod(2);
    learner.setSeed(0);
    return learner;
  }

  static MultiLabelLearner learner(String name) throws Exception {
    Classifier base = logistic();
    switch (name) {
      case "BR":
        return new BinaryRelevance(base);
      case "BR base=J48":
        return new BinaryRelevance(new J48());
      case "LP":
        return seeded(new LabelPowerset(base));
      case "PPT":
        return seeded(new PPT(base, 3, PPT.Strategy.NO_INFORMATION_LOSS));
      case "PPT prune=5 pruned=drop":
        return seeded(new PPT(base, 5, PPT.Strategy.INFORMATION_LOSS));
      case "PS":
        return seeded(new PrunedSets(base, 3, PrunedSets.Strategy.A, 2));
      case "EPS":
        return new EnsembleOfPrunedSets(66, 10, 0.5, 2, PrunedSets.Strategy.A, 3, base);
      case "RAkEL":
        return new RAkEL(seeded(new LabelPowerset(base)));
      case "RAkEL models=5 subset=2 threshold=0.7":
        return new RAkEL(seeded(new LabelPowerset(base)), 5, 2, 0.7);
      case "RAkELd":
        RAkELd disjoint = new RAkELd(seeded(new LabelPowerset(base)));
        disjoint.setSeed(0);
        return disjoint;
      case "CLR":
        return new CalibratedLabelRanking(base);
      case "CC":
        return new ClassifierChain(base);
      case "ECC":
        return new EnsembleOfClassifierChains(base, 10, true, true);
      case "ECC models=2 vote=bipartitions replacement=False":
        return new EnsembleOfClassifierChains(base, 2, false, false);
      case "MLkNN":
        return new MLkNN();
      case "BRkNN":
        return new BRkNN();
      case "BRkNN k=5 extension=b":
        return new BRkNN(5, BRkNN.ExtensionType.EXTB);
      case "BPMLL":
        BPMLL centred = new BPMLL(0);
        centred.setNormalizeAttributes(false);
        return centred;
      case "BPMLL hidden=4 epochs=5 rate=0.1 centre=False":
        BPMLL network = new BPMLL(0);
        network.setHiddenLayers(new int[] {4});
        network.setTrainingEpochs(5);
        network.setLearningRate(0.1);
        return network;
      case "MMP":
        return new MMPLearner(
            new mulan.evaluation.loss.RankingLoss(), MMPUpdateRuleType.UniformUpdate, 0);
      case "MMP update=max loss=one_error standardize=False":
        return new MMPLearner(new mulan.evaluation.loss.OneError(), MMPUpdateRuleType.MaxUpdate, 0);
      case "IncludeLabels base=AdaBoostM1":
        return new AdaBoostMH();
      case "IncludeLabels":
        return new IncludeLabelsClassifier(new J48());
      case "Stacking":
        return new MultiLabelStacking(base, logistic());
      case "HOMER":
        return new HOMER(new BinaryRelevance(base), 3, HierarchyBuilder.Method.Clustering);
      case "HMC":
        return new HMC(new BinaryRelevance(base));
      case "OneThreshold":
        return new OneThreshold(new BinaryRelevance(base), new HammingLoss(), 3);
      case "OneThreshold over=MLkNN measure=micro_f1 folds=2":
        return new OneThreshold(new MLkNN(), new MicroFMeasure(6), 2);
      case "SCut":
        return new SCut(new BinaryRelevance(base), new HammingLoss(), 3);
      case "RCut":
        return new RCut(new BinaryRelevance(base));
      case "MetaLabeler":
        return new MetaLabeler(new BinaryRelevance(base), new J48(), "Content-Based", "Nominal-Class");
      case "Copy":
        return new MultiClassLearner(base, new Copy());
      case "CopyWeight":
        return new MultiClassLearner(new J48(), new CopyWeight());
      case "Ignore":
        return new MultiClassLearner(base, new Ignore());
      default:
        throw new IllegalArgumentException(name);
    }
  }

  static List<Measure> measures(MultiLabelInstances data, boolean all) {
    int q = data.getNumLabels();
    List<Measure> measures = new ArrayList<>();
    measures.addAll(List.of(new HammingLoss(), new SubsetAccuracy(), new MicroFMeasure(q)));
    measures.addAll(List.of(new Coverage(), new RankingLoss(), new MeanAveragePrecision(q)));
    measures.add(new Auc(q, true));
    if (all) {
      measures.addAll(List.of(new ExampleBasedAccuracy(), new ExampleBasedPrecision()));
      measures.addAll(List.of(new ExampleBasedRecall(), new ExampleBasedFMeasure()));
      measures.addAll(List.of(new ExampleBasedSpecificity(), new MicroPrecision(q)));
      measures.addAll(List.of(new MicroRecall(q), new MicroSpecificity(q), new MacroPrecision(q)));
      measures.addAll(List.of(new MacroRecall(q), new MacroFMeasure(q), new MacroSpecificity(q)));
      measures.addAll(List.of(new AveragePrecision(), new OneError(), new IsError()));
      measures.addAll(List.of(new ErrorSetSize(), new GeometricMeanAveragePrecision(q)));
      measures.add(new MeanAverageInterpolatedPrecision(q, 10));
      measures.add(new GeometricMeanAverageInterpolatedPrecision(q, 10));
      measures.addAll(List.of(new Auc(q, false), new HierarchicalLoss(data)));
    }
    return measures;
  }

  /** Mulan's own AUC measures no longer link against Weka; recompiling their call is enough. */
  @SuppressWarnings("unchecked")
  static class Auc extends LabelBasedAUC {
    final boolean micro;

    Auc(int labels, boolean micro) {
      super(labels);
      this.micro = micro;
    }

    public String getName() {
      return micro ? "Micro-averaged AUC" : "Macro-averaged AUC";
    }

    public double getValue() {
      if (all_Predictions.isEmpty()) {
        return Double.NaN;
      }
      return (micro ? List.of(new ArrayList[] {all_Predictions}) : List.of(m_Predictions))
          .stream()
          .mapToDouble(some -> ThresholdCurve.getROCArea(new ThresholdCurve().getCurve(some, 1)))
          .average()
          .getAsDouble();
    }
  }
}
