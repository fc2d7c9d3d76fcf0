package meka.experiment.evaluators;

import static mlstrat.internal.SplitterOptions.option;
import static mlstrat.internal.SplitterOptions.take;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.stream.IntStream;
import meka.classifiers.multilabel.Evaluation;
import meka.classifiers.multilabel.MultiLabelClassifier;
import meka.core.Result;
import meka.experiment.evaluationstatistics.EvaluationStatistics;
import mlstrat.SplitException;
import mlstrat.internal.Methods;
import mlstrat.internal.Parts;
import mlstrat.internal.Rows;
import mlstrat.internal.Splitter;
import mlstrat.internal.SplitterOptions;
import weka.classifiers.AbstractClassifier;
import weka.core.Instances;
import weka.core.Option;
import weka.core.Randomizable;
import weka.core.SelectedTag;
import weka.core.Utils;

/**
 * What the stratified evaluators share. It is not meant for other subclasses.
 *
 * <p>It must not extend MEKA's CrossValidation or PercentageSplit: the Experimenter's basic set-up
 * tab silently replaces their subclasses with the random originals.
 */
public abstract class AbstractStratifiedEvaluator extends AbstractEvaluator
    implements Randomizable {
  private static final long serialVersionUID = 1L;
  private static final String DEFAULT_THRESHOLD = "PCut1";
  private static final String DEFAULT_VERBOSITY = "3";

  private Splitter splitter = new Splitter();
  private String threshold = DEFAULT_THRESHOLD;
  private String verbosity = DEFAULT_VERBOSITY;

  /** MEKA's own flag is not volatile, and another thread sets it. */
  private transient volatile boolean stopped;

  AbstractStratifiedEvaluator() {}

  abstract Parts parts();

  abstract List<EvaluationStatistics> evaluateSplit(
      MultiLabelClassifier classifier, Instances data, int[] assignment)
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
    if (data.classIndex() < 1) {
      throw new IllegalArgumentException(
          "The class index must be the number of labels. Call MLUtils.prepareData first.");
    }
    // The relation name is no guide: after loading a -C -6 file, MEKA has the labels first.
    int[] labels = IntStream.range(0, data.classIndex()).toArray();
    try {
      int[] assignment = splitter.assign(data, labels, parts(), this::log, this::isStopped);
      List<EvaluationStatistics> results = evaluateSplit(classifier, data, assignment);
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
  final EvaluationStatistics testOnPart(
      MultiLabelClassifier classifier, Instances data, int[] assignment, int part)
      throws Exception {
    Result result =
        Evaluation.evaluateModel(
            (MultiLabelClassifier) AbstractClassifier.makeCopy(classifier),
            Rows.outsidePart(data, assignment, part),
            Rows.inPart(data, assignment, part),
            threshold,
            verbosity);
    return new EvaluationStatistics(classifier, data, result);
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

  final Enumeration<Option> listOptionsWith(Option... own) {
    List<Option> options =
        SplitterOptions.describe(
            option("T", "threshold", thresholdTipText(), DEFAULT_THRESHOLD),
            option("V", "verbosity", verbosityTipText(), DEFAULT_VERBOSITY));
    options.addAll(0, List.of(own));
    return Collections.enumeration(options);
  }

  final String[] getOptionsWith(String... own) {
    List<String> options = new ArrayList<>(List.of(own));
    options.addAll(SplitterOptions.format(splitter));
    options.addAll(List.of("-T", threshold, "-V", verbosity));
    return options.toArray(new String[0]);
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    splitter = SplitterOptions.parse(options);
    if (splitter.seed != getSeed()) {
      throw new IllegalArgumentException("MEKA's seeds end at " + Integer.MAX_VALUE + ".");
    }
    threshold = take(options, "T", String::valueOf, DEFAULT_THRESHOLD);
    verbosity = take(options, "V", String::valueOf, DEFAULT_VERBOSITY);
    Utils.checkForRemainingOptions(options);
  }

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

  public SelectedTag getMethod() {
    return Methods.select(splitter.method);
  }

  public void setMethod(SelectedTag value) {
    splitter.method = value.getSelectedTag().getReadable();
  }

  /** Help for the dialog. */
  public String methodTipText() {
    return SplitterOptions.METHOD;
  }

  @Override
  public int getSeed() {
    return (int) splitter.seed;
  }

  @Override
  public void setSeed(int value) {
    splitter.seed = value;
  }

  /** Help for the dialog. */
  public String seedTipText() {
    return SplitterOptions.SEED;
  }

  public boolean getMissingAsNegative() {
    return splitter.missingAsNegative;
  }

  public void setMissingAsNegative(boolean value) {
    splitter.missingAsNegative = value;
  }

  /** Help for the dialog. */
  public String missingAsNegativeTipText() {
    return SplitterOptions.MISSING_AS_NEGATIVE;
  }

  public String getPython() {
    return splitter.python;
  }

  public void setPython(String value) {
    splitter.python = value;
  }

  /** Help for the dialog. */
  public String pythonTipText() {
    return SplitterOptions.PYTHON;
  }

  public int getTimeLimit() {
    return splitter.timeLimit;
  }

  public void setTimeLimit(int value) {
    splitter.timeLimit = value;
  }

  /** Help for the dialog. */
  public String timeLimitTipText() {
    return SplitterOptions.TIME_LIMIT;
  }
}
