package mlstrat.mulan;

import static mlstrat.Fixtures.assertFails;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import mlstrat.Fixtures;
import mulan.classifier.MultiLabelLearner;
import mulan.classifier.MultiLabelOutput;
import mulan.classifier.transformation.BinaryRelevance;
import mulan.classifier.transformation.IncludeLabelsClassifier;
import mulan.classifier.transformation.MultiClassLearner;
import mulan.classifier.transformation.MultiLabelStacking;
import mulan.core.MulanRuntimeException;
import mulan.data.IterativeStratification;
import mulan.data.MultiLabelInstances;
import mulan.data.Stratification;
import mulan.evaluation.Evaluator;
import mulan.evaluation.MultipleEvaluation;
import mulan.evaluation.measure.GeometricMeanAveragePrecision;
import mulan.evaluation.measure.Measure;
import mulan.evaluation.measure.MicroAUC;
import mulan.evaluation.measure.MicroFMeasure;
import mulan.transformations.multiclass.Copy;
import org.junit.jupiter.api.Test;
import weka.classifiers.functions.LinearRegression;
import weka.classifiers.lazy.IBk;
import weka.classifiers.rules.ZeroR;
import weka.classifiers.trees.J48;

class StratifiedEvaluatorTest {
  private static final String HAMMING = "Hamming Loss";

  private final MultiLabelInstances data = StratifierTest.toy();
  private final Evaluator withMulans = new StratifiedEvaluator(new IterativeStratification(1));

  StratifiedEvaluatorTest() throws Exception {}

  @Test
  void defaultMeasuresMatchCountsMadeByHand() {
    // Priors of 0.5, 0.2 and 0.1 in every fold, and a fixed answer: a is wrong half the time.
    MultipleEvaluation result =
        new StratifiedEvaluator().crossValidate(new BinaryRelevance(new ZeroR()), data, 6);
    assertEquals((5 + 2 + 1) / 30.0, result.getMean(HAMMING), 1e-12);
    assertEquals(0.5, result.getMean("Macro-averaged AUC"), 1e-12);
    assertTrue(result.toString().startsWith(String.format("Hamming Loss: %.4f±", 8 / 30.0)));
  }

  @Test
  void seedReachesTheStratifier() {
    Evaluator reseeded = new StratifiedEvaluator(new Stratifier("random", 0));
    MultiLabelLearner learner = new BinaryRelevance(new IBk());
    String first = reseeded.crossValidate(learner, data, 2).toCSV();
    reseeded.setSeed(7);
    assertNotEquals(first, reseeded.crossValidate(learner, data, 2).toCSV());
    assertFails(UnsupportedOperationException.class, () -> withMulans.setSeed(7), "Iterative");
  }

  @Test
  void testRowsAreNotTrainedOn() {
    // The nearest other row nearly always differs in a; the row itself would score 0.
    MultiLabelLearner nearest = new BinaryRelevance(new IBk());
    assertTrue(withMulans.crossValidate(nearest, data, 6).getMean(HAMMING) > 0.25);
  }

  @Test
  void groupAttributeIsNotTrainedOn() throws Exception {
    // J48 throws if it meets a string attribute.
    MultiLabelInstances visits =
        StratifierTest.toy(Fixtures.withAttribute("patient string", id -> "p" + id / 2));
    Stratifier stratifier = new Stratifier();
    stratifier.setGroupAttribute("patient");
    Evaluator evaluator = new StratifiedEvaluator(stratifier);
    MultiLabelLearner learner = new BinaryRelevance(new J48());
    assertTrue(evaluator.crossValidate(learner, visits, 2).getMean(HAMMING) < 0.5);

    stratifier.setKeepAttributes(true);
    assertFails(
        MulanRuntimeException.class, () -> evaluator.crossValidate(learner, visits, 2), "string");
  }

  @Test
  void mulansStratificationAndStackingLeaveTheDataAlone() throws Exception {
    withMulans.crossValidate(new MultiLabelStacking(new J48(), new J48()), data, 2);
    assertEquals(StratifierTest.toy().getDataSet().toString(), data.getDataSet().toString());
  }

  @Test
  void labelAbsentFromFoldGivesNan() {
    MultipleEvaluation result = withMulans.crossValidate(new BinaryRelevance(new IBk()), data, 10);
    assertEquals(Double.NaN, result.getMean("Mean Average Interpolated Precision"));
    assertEquals(Double.NaN, result.getMean("Macro-averaged AUC"));
    assertTrue(result.getMean("Mean Average Precision") > 0);
  }

  @Test
  void geometricMeanOfManyLabelsIsNotZero() {
    // For each of 400 labels, the one positive row of ten is ranked last.
    Measure measure = MeasureRepairs.repair(new GeometricMeanAveragePrecision(400), 400);
    for (int row = 0; row < 10; row++) {
      double[] confidences = new double[400];
      boolean[] truth = new boolean[400];
      Arrays.fill(confidences, row / 10.0);
      Arrays.fill(truth, row == 0);
      measure.update(new MultiLabelOutput(confidences, 0.5), truth);
    }
    assertEquals(0.1, measure.getValue(), 1e-12);
  }

  @Test
  void givenAucMeasureWorksWithTodaysWeka() {
    List<Measure> measures = List.of(new MicroAUC(3));
    MultiLabelLearner learner = new IncludeLabelsClassifier(new ZeroR());
    assertEquals(
        0.5, withMulans.crossValidate(learner, data, measures, 2).getMean("Micro-averaged AUC"));
  }

  @Test
  void failedFoldThrows() {
    MultiLabelLearner broken = new BinaryRelevance(new LinearRegression());
    assertFails(
        MulanRuntimeException.class,
        () -> withMulans.crossValidate(broken, data, 3),
        "Fold 1 of 3",
        "Cannot handle binary class");
  }

  @Test
  void measureThatTheLearnerCannotFeedThrows() {
    MultiLabelLearner ranker = new MultiClassLearner(new J48(), new Copy());
    assertFails(
        MulanRuntimeException.class,
        () -> withMulans.crossValidate(ranker, data, List.of(new MicroFMeasure(3)), 2),
        "Micro-averaged F-Measure");
  }

  @Test
  void stratificationThatLosesRowsThrows() {
    Stratification lossy =
        (all, folds) -> Arrays.copyOf(new IterativeStratification().stratify(all, 3), folds);
    assertFails(
        MulanRuntimeException.class,
        () -> new StratifiedEvaluator(lossy).crossValidate(new BinaryRelevance(new J48()), data, 2),
        "not 2 with 60");
  }
}
