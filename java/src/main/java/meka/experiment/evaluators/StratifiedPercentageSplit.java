package meka.experiment.evaluators;

import static mlstrat.internal.SplitterOptions.option;
import static mlstrat.internal.SplitterOptions.take;

import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import meka.classifiers.multilabel.MultiLabelClassifier;
import meka.experiment.evaluationstatistics.EvaluationStatistics;
import mlstrat.internal.Parts;
import weka.core.Instances;
import weka.core.Option;

/** A train and test split for the MEKA Experimenter that is stratified over all labels. */
public class StratifiedPercentageSplit extends AbstractStratifiedEvaluator {
  private static final long serialVersionUID = 1L;
  private static final double DEFAULT_PERCENTAGE = 67;
  private static final int TEST_PART = 1;

  private double trainPercentage = DEFAULT_PERCENTAGE;

  @Override
  public String globalInfo() {
    return "Evaluates the classifier on a percentage split in which every label keeps its share of"
        + " positive rows. The split is made by the Python package mlstrat-weka.";
  }

  @Override
  Parts parts() {
    return Parts.percentage(trainPercentage);
  }

  @Override
  List<EvaluationStatistics> evaluateSplit(
      MultiLabelClassifier classifier, Instances data, int[] assignment) {
    try {
      // MEKA's callers may change the list.
      return new ArrayList<>(List.of(testOnPart(classifier, data, assignment, TEST_PART)));
    } catch (Exception e) {
      throw new IllegalStateException("The evaluation failed: " + e, e);
    }
  }

  @Override
  public Enumeration<Option> listOptions() {
    return listOptionsWith(option("P", "percentage", trainPercentageTipText(), DEFAULT_PERCENTAGE));
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    trainPercentage = take(options, "P", Double::valueOf, DEFAULT_PERCENTAGE);
    super.setOptions(options);
  }

  @Override
  public String[] getOptions() {
    return getOptionsWith("-P", Double.toString(trainPercentage));
  }

  public double getTrainPercentage() {
    return trainPercentage;
  }

  public void setTrainPercentage(double value) {
    trainPercentage = value;
  }

  /** Help for the dialog. */
  public String trainPercentageTipText() {
    return "The percentage of rows to train on.";
  }
}
