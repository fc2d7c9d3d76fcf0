package meka.experiment.evaluators;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import meka.classifiers.multilabel.MultiLabelClassifier;
import meka.core.ThreadLimiter;
import meka.core.ThreadUtils;
import meka.experiment.evaluationstatistics.EvaluationStatistics;
import mlstrat.internal.Flag;
import mlstrat.internal.Flags;
import mlstrat.internal.Parts;
import mlstrat.internal.Split;
import weka.core.OptionMetadata;

/** Cross-validation for the MEKA Experimenter, on folds that are stratified over all labels. */
public class StratifiedCrossValidation extends AbstractStratifiedEvaluator
    implements ThreadLimiter {
  private static final long serialVersionUID = 1L;
  private static final String FOLDS_TIP = "The number of folds.";
  private static final Flags FLAGS = new Flags(new StratifiedCrossValidation());

  private int numFolds = 10;
  private int numThreads = ThreadUtils.ALL;

  @Override
  public String globalInfo() {
    return "Evaluates the classifier by cross-validation, on folds in which every label keeps its"
        + " share of positive rows. The folds are made by the Python package mlstrat-weka.";
  }

  @Override
  Flags flags() {
    return FLAGS;
  }

  @Override
  Parts parts() {
    return Parts.folds(numFolds);
  }

  @Override
  List<EvaluationStatistics> evaluateSplit(MultiLabelClassifier classifier, Split split)
      throws InterruptedException {
    int threads = Math.max(1, ThreadUtils.getActualNumThreads(numThreads, numFolds));
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    List<EvaluationStatistics> results = new ArrayList<>();
    try {
      List<Future<EvaluationStatistics>> folds = new ArrayList<>();
      for (int part = 0; part < numFolds; part++) {
        int fold = part;
        folds.add(pool.submit(() -> testOnFold(classifier, split, fold)));
      }
      for (Future<EvaluationStatistics> fold : folds) {
        results.add(fold.get());
      }
      return results;
    } catch (ExecutionException e) {
      throw new IllegalStateException(
          "Fold " + (results.size() + 1) + " of " + numFolds + " failed: " + e.getCause(),
          e.getCause());
    } finally {
      pool.shutdownNow();
    }
  }

  private EvaluationStatistics testOnFold(MultiLabelClassifier classifier, Split split, int fold)
      throws Exception {
    if (isStopped()) {
      return null;
    }
    log("Fold: " + (fold + 1));
    EvaluationStatistics statistics = testOnPart(classifier, split, fold);
    statistics.put(CrossValidation.KEY_FOLD, fold + 1);
    return statistics;
  }

  @Flag(value = "F", always = true)
  public int getNumFolds() {
    return numFolds;
  }

  @OptionMetadata(displayName = "numFolds", description = FOLDS_TIP, displayOrder = 1)
  public void setNumFolds(int value) {
    numFolds = value;
  }

  /** Help for the dialog. */
  public String numFoldsTipText() {
    return FOLDS_TIP;
  }

  @Override
  @Flag(value = "num-threads", always = true)
  public int getNumThreads() {
    return numThreads;
  }

  @Override
  public void setNumThreads(int value) {
    numThreads = value;
  }

  /** Help for the dialog. */
  public String numThreadsTipText() {
    return "The number of folds that the Experimenter runs at once, or -1 for one on each core.";
  }
}
