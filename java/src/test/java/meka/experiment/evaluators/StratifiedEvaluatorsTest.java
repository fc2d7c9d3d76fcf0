package meka.experiment.evaluators;

import static mlstrat.Fixtures.assertFails;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import meka.classifiers.multilabel.BR;
import meka.core.MLUtils;
import meka.core.OptionUtils;
import meka.experiment.evaluationstatistics.EvaluationStatistics;
import mlstrat.Fixtures;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weka.classifiers.functions.LinearRegression;
import weka.core.CheckGOE;
import weka.core.Instances;
import weka.core.SerializationHelper;
import weka.core.SerializedObject;
import weka.core.Utils;

class StratifiedEvaluatorsTest {
  private static final String PYTHON = " -python \"my envs/python\" -time-limit 5";
  private static final String CROSS_VALIDATION =
      "meka.experiment.evaluators.StratifiedCrossValidation -F 4 -M hybrid -S 7 -T 0.4 -V 5"
          + " -missing-negative -num-threads 2"
          + PYTHON;
  private static final String PERCENTAGE_SPLIT =
      "meka.experiment.evaluators.StratifiedPercentageSplit -M hybrid -P 80.0 -S 7 -T 0.4 -V 5"
          + " -missing-negative"
          + PYTHON;

  private final Instances data = Fixtures.labelsLast();
  private final StratifiedCrossValidation folds = new StratifiedCrossValidation();
  private final StratifiedPercentageSplit percentage = new StratifiedPercentageSplit();
  @TempDir private Path folder;

  @BeforeEach
  void loadAsMekaDoes() throws Exception {
    MLUtils.prepareData(data);
  }

  private static List<Double> column(List<EvaluationStatistics> results, String key) {
    return results.stream().map(row -> row.get(key).doubleValue()).collect(Collectors.toList());
  }

  @Test
  void everyFoldIsBalancedAndReportedInOrder() {
    folds.setNumFolds(3);
    assertNull(folds.initialize());
    List<EvaluationStatistics> results = folds.evaluate(new BR(), data);
    assertEquals(List.of(1.0, 2.0, 3.0), column(results, "Fold"));
    assertEquals(List.of(40.0, 40.0, 40.0), column(results, "Number of training instances"));
    assertEquals(List.of(0.8, 0.8, 0.8), column(results, "Label cardinality (test set)"));
  }

  @Test
  void givenFoldsNeedNoPythonAndAreNotTrainedOn() throws Exception {
    // As the first feature it has MEKA's class index. J48 throws if it meets a string attribute.
    Instances given = Fixtures.withAttribute("part string", id -> id < 40 ? "train" : "test");
    MLUtils.prepareData(given);
    List<String> log = new ArrayList<>();
    percentage.addLogListener(event -> log.add(event.getMessage()));
    percentage.setOptions(Utils.splitOptions("-fold-attribute part -python absent"));

    assertNull(percentage.initialize());
    List<EvaluationStatistics> results = percentage.evaluate(new BR(), given);

    assertEquals(List.of(40.0), column(results, "Number of training instances"));
    assertEquals("toy: -C -3", results.get(0).getRelation());
    assertTrue(log.toString().contains("no learner trains on it: part"), log.toString());
  }

  @Test
  void percentageIsTheTrainingShare() {
    percentage.setTrainPercentage(70);
    List<EvaluationStatistics> results = percentage.evaluate(new BR(), data);
    assertEquals(List.of(42.0), column(results, "Number of training instances"));
    assertEquals(List.of(18.0), column(results, "Number of test instances"));
  }

  @Test
  void repeatedRunsSetsTheSeed() throws Exception {
    percentage.setPython(Fixtures.answering(folder, "0 1 ".repeat(30).strip()));
    RepeatedRuns runs = new RepeatedRuns();
    runs.setEvaluator(percentage);
    runs.setUpperRuns(2);
    assertEquals(List.of(1.0, 2.0), column(runs.evaluate(new BR(), data), "Run"));
    assertEquals(2, percentage.getSeed());
  }

  @Test
  void initializeReportsBadSettingsAndMissingPython() {
    folds.setNumFolds(1);
    assertTrue(folds.initialize().contains("at least 2"));
    percentage.setPython(folder.resolve("absent").toString());
    assertTrue(percentage.initialize().contains("install-plugin"));
  }

  @Test
  void failedFoldThrows() throws Exception {
    BR broken = new BR();
    broken.setClassifier(new LinearRegression());
    folds.setNumFolds(2);
    for (AbstractStratifiedEvaluator evaluator : List.of(folds, percentage)) {
      evaluator.setPython(Fixtures.answering(folder, "0 1 ".repeat(30).strip()));
      assertFails(IllegalStateException.class, () -> evaluator.evaluate(broken, data), "Cannot");
    }
  }

  @Test
  void stopEndsTheWorkerAndGivesNoResults() throws Exception {
    folds.setPython(Fixtures.script(folder, "time.sleep(200)"));
    Fixtures.onceStarted(folder, folds::stop);
    assertEquals(List.of(), folds.evaluate(new BR(), data));
    assertFalse(Thread.interrupted());
    Fixtures.assertEnded(folder);
  }

  @Test
  void unpreparedDataIsRefused() {
    assertFails(
        IllegalArgumentException.class,
        () -> folds.evaluate(new BR(), Fixtures.labelsLast()),
        "prepareData");
  }

  @ParameterizedTest
  @ValueSource(strings = {CROSS_VALIDATION, PERCENTAGE_SPLIT})
  void optionsSurviveSerialisationAndHaveTips(String commandLine) throws Exception {
    Evaluator evaluator = OptionUtils.fromCommandLine(Evaluator.class, commandLine);
    assertEquals(commandLine, Utils.toCommandLine(new SerializedObject(evaluator).getObject()));
    // The basic set-up tab would replace these with their random originals.
    assertFalse(evaluator instanceof CrossValidation || evaluator instanceof PercentageSplit);

    CheckGOE dialog = new CheckGOE();
    dialog.setObject(evaluator);
    assertTrue(dialog.checkGlobalInfo() && dialog.checkToolTips());
  }

  @Test
  void evaluatorsSavedByTheFirstReleaseOpen() throws Exception {
    Object[] saved = SerializationHelper.readAll(getClass().getResourceAsStream("/v1/meka.ser"));
    assertEquals(CROSS_VALIDATION, Utils.toCommandLine(saved[0]));
    assertEquals(PERCENTAGE_SPLIT, Utils.toCommandLine(saved[1]));
    StratifiedCrossValidation old = (StratifiedCrossValidation) saved[0];
    old.setPython("");
    old.setTimeLimit(0);
    assertEquals(4, old.evaluate(new BR(), data).size());
  }
}
