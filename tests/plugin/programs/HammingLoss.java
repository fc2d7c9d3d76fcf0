import meka.classifiers.multilabel.BR;
import meka.classifiers.multilabel.Evaluation;
import meka.core.MLUtils;
import meka.experiment.evaluators.StratifiedCrossValidation;
import weka.core.Instances;
import weka.core.Utils;
import weka.core.converters.ConverterUtils.DataSource;

/** Prints BR's Hamming loss in ten folds, unrounded: by our evaluator, and by MEKA's own. */
public class HammingLoss {
  /** Takes an ARFF file for each. */
  public static void main(String[] arguments) throws Exception {
    Instances data = DataSource.read(arguments[0]);
    MLUtils.prepareData(data);
    BR learner = new BR();
    learner.setClassifier(new weka.classifiers.bayes.NaiveBayes());
    StratifiedCrossValidation evaluator = new StratifiedCrossValidation();
    evaluator.setOptions(Utils.splitOptions("-F 10 -T 0.5"));
    double sum = 0;
    for (var fold : evaluator.evaluate(learner, data)) {
      sum += fold.get("Hamming loss").doubleValue() * fold.get("Number of test instances").intValue();
    }
    System.out.println(sum / data.size());

    Instances ordered = DataSource.read(arguments[1]);
    MLUtils.prepareData(ordered);
    System.out.println(Evaluation.cvModel(learner, ordered, 10, "0.5", "3").output.get("Hamming loss"));
  }
}
