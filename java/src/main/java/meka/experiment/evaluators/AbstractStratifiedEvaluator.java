package meka.experiment.evaluators;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import meka.classifiers.multilabel.Evaluation;
import meka.classifiers.multilabel.MultiLabelClassifier;
import meka.core.Result;
import meka.experiment.evaluationstatistics.EvaluationStatistics;
import mlstrat.SplitException;
import mlstrat.SplitOptions;
import mlstrat.internal.Flag;
import mlstrat.internal.Flags;
import mlstrat.internal.LabelFinder;
import mlstrat.internal.Parts;
import mlstrat.internal.Split;
import mlstrat.internal.Splitter;
import weka.classifiers.AbstractClassifier;
import weka.core.Instances;
import weka.core.Option;
import weka.core.Randomizable;
import weka.core.Utils;

/**
 * What the stratified evaluators share. It is not meant for other subclasses.
 *
 * <p>It must not extend MEKA's CrossValidation or PercentageSplit: the Experimenter's basic set-up
 * tab silently replaces their subclasses with the random originals.
 */
public abstract class AbstractStratifiedEvaluator extends AbstractEvaluator
    implements Randomizable, SplitOptions {
  private static final long serialVersionUID = 1L;

  private Splitter splitter = new Splitter();
  private String threshold = "PCut1";
  private String verbosity = "3";

  /** MEKA's own flag is not volatile, and another thread sets it. */
  private transient volatile boolean stopped;

  AbstractStratifiedEvaluator() {}

  abstract Flags flags();

  abstract Parts parts();

  abstract List<EvaluationStatistics> evaluateSplit(MultiLabelClassifier classifier, Split split)
      throws InterruptedException;

  /** Returns null, or why the settings or Python will not work. */
  @Override
  public String initialize() {
    stopped = false;
    try {
      parts();
      splitter.check(this::isStopped);
      return super.initialize();
    } catch (IllegalArgumentException | SplitException e) {
      return e.getMessage();
    } catch (InterruptedException e) {
      keepInterrupt();
      return "Stopped.";
    }
  }

  /** Returns every result, or none after a stop. Any failure throws. */
  @Override
  public List<EvaluationStatistics> evaluate(MultiLabelClassifier classifier, Instances data) {
    try {
      Split split =
          splitter.split(data, LabelFinder.inMeka(data), parts(), this::log, this::isStopped);
      log(split.report);
      List<EvaluationStatistics> results = evaluateSplit(classifier, split);
      return stopped ? new ArrayList<>() : results;
    } catch (InterruptedException e) {
      keepInterrupt();
      if (stopped) {
        return new ArrayList<>();
      }
      throw new SplitException("The evaluation was interrupted.", e);
    }
  }

  /** Tests a copy of the classifier on one part, after training it on the others. */
  final EvaluationStatistics testOnPart(MultiLabelClassifier classifier, Split split, int part)
      throws Exception {
    Instances test = split.inPart(part);
    Result result =
        Evaluation.evaluateModel(
            (MultiLabelClassifier) AbstractClassifier.makeCopy(classifier),
            split.outsidePart(part),
            test,
            threshold,
            verbosity);
    return new EvaluationStatistics(classifier, test, result);
  }

  @Override
  public void stop() {
    stopped = true;
    super.stop();
  }

  final boolean isStopped() {
    return stopped;
  }

  private void keepInterrupt() {
    if (!stopped) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public Enumeration<Option> listOptions() {
    return flags().describe(Collections.emptyEnumeration());
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    flags().parse(this, options);
    Utils.checkForRemainingOptions(options);
  }

  @Override
  public String[] getOptions() {
    return flags().format(this);
  }

  @Override
  public Splitter splitter() {
    return splitter;
  }

  @Flag(value = "T", always = true)
  public String getThreshold() {
    return threshold;
  }

  public void setThreshold(String value) {
    threshold = value;
  }

  /** Help for the dialog. */
  public String thresholdTipText() {
    return "MEKA's threshold option: PCut1, PCutL or a number.";
  }

  @Flag(value = "V", always = true)
  public String getVerbosity() {
    return verbosity;
  }

  public void setVerbosity(String value) {
    verbosity = value;
  }

  /** Help for the dialog. */
  public String verbosityTipText() {
    return "MEKA's verbosity option, which decides the measures that are reported.";
  }

  @Override
  @Flag(value = "S", always = true)
  public int getSeed() {
    return (int) splitter.seed;
  }

  @Override
  public void setSeed(int value) {
    splitter.seed = value;
  }
}
