package meka.experiment.evaluators;

import java.util.ArrayList;
import java.util.List;
import meka.classifiers.multilabel.MultiLabelClassifier;
import meka.experiment.evaluationstatistics.EvaluationStatistics;
import mlstrat.internal.Flag;
import mlstrat.internal.Flags;
import mlstrat.internal.Parts;
import mlstrat.internal.Split;
import weka.core.OptionMetadata;

/** A train and test split for the MEKA Experimenter that is stratified over all labels. */
public class StratifiedPercentageSplit extends AbstractStratifiedEvaluator {
  private static final long serialVersionUID = 1L;
  private static final String PERCENTAGE_TIP = "The percentage of rows to train on.";
  private static final Flags FLAGS = new Flags(new StratifiedPercentageSplit());
  private static final int TEST_PART = 1;

  private double trainPercentage = 67;

  @Override
  public String globalInfo() {
    return "Evaluates the classifier on a percentage split in which every label keeps its share of"
        + " positive rows. The split is made by the Python package mlstrat-weka.";
  }

  @Override
  Flags flags() {
    return FLAGS;
  }

  @Override
  Parts parts() {
    return Parts.percentage(trainPercentage);
  }

  @Override
  List<EvaluationStatistics> evaluateSplit(MultiLabelClassifier classifier, Split split) {
    try {
      // MEKA's callers may change the list.
      return new ArrayList<>(List.of(testOnPart(classifier, split, TEST_PART)));
    } catch (Exception e) {
      throw new IllegalStateException("The evaluation failed: " + e, e);
    }
  }

  @Flag(value = "P", always = true)
  public double getTrainPercentage() {
    return trainPercentage;
  }

  @OptionMetadata(displayName = "trainPercentage", description = PERCENTAGE_TIP, displayOrder = 1)
  public void setTrainPercentage(double value) {
    trainPercentage = value;
  }

  /** Help for the dialog. */
  public String trainPercentageTipText() {
    return PERCENTAGE_TIP;
  }
}
