package meka.gui.explorer.classify;

import java.util.concurrent.CancellationException;
import meka.classifiers.multilabel.Evaluation;
import meka.classifiers.multilabel.MultiLabelClassifier;
import meka.core.Result;
import meka.experiment.evaluators.StratifiedCrossValidation;
import mlstrat.internal.Parts;
import mlstrat.internal.Split;
import weka.core.Instances;

/** Classify &gt; Stratified cross-validation, in MEKA's Explorer. */
public final class RunStratifiedCrossValidation
    extends AbstractStratifiedMenuItem<StratifiedCrossValidation> {
  @Override
  public String getName() {
    return "Stratified cross-validation...";
  }

  @Override
  StratifiedCrossValidation newSettings() {
    return new StratifiedCrossValidation();
  }

  @Override
  Parts parts(StratifiedCrossValidation settings) {
    return Parts.folds(settings.getNumFolds());
  }

  /** MEKA's own cross-validation asks the data for its folds, so this data answers with ours. */
  @Override
  Result test(MultiLabelClassifier classifier, Split split, StratifiedCrossValidation settings)
      throws Exception {
    Instances data =
        new Instances(split.all()) {
          private static final long serialVersionUID = 1L;

          @Override
          public Instances trainCV(int folds, int fold) {
            if (Thread.currentThread().isInterrupted()) {
              throw new CancellationException();
            }
            return split.outsidePart(fold);
          }

          @Override
          public Instances testCV(int folds, int fold) {
            return split.inPart(fold);
          }
        };
    return Evaluation.cvModel(
        classifier, data, settings.getNumFolds(), settings.getThreshold(), settings.getVerbosity());
  }
}
