package meka.gui.explorer.classify;

import meka.classifiers.multilabel.Evaluation;
import meka.classifiers.multilabel.MultiLabelClassifier;
import meka.core.Result;
import meka.experiment.evaluators.StratifiedPercentageSplit;
import mlstrat.internal.Parts;
import mlstrat.internal.Split;

/** Classify &gt; Stratified percentage split, in MEKA's Explorer. */
public final class RunStratifiedPercentageSplit
    extends AbstractStratifiedMenuItem<StratifiedPercentageSplit> {
  @Override
  public String getName() {
    return "Stratified percentage split...";
  }

  @Override
  StratifiedPercentageSplit newSettings() {
    return new StratifiedPercentageSplit();
  }

  @Override
  Parts parts(StratifiedPercentageSplit settings) {
    return Parts.percentage(settings.getTrainPercentage());
  }

  @Override
  Result test(MultiLabelClassifier classifier, Split split, StratifiedPercentageSplit settings)
      throws Exception {
    return Evaluation.evaluateModel(
        classifier,
        split.inPart(0),
        split.inPart(1),
        settings.getThreshold(),
        settings.getVerbosity());
  }
}
