package mlstrat.learners;

import static mlstrat.Fixtures.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import mulan.classifier.MultiLabelLearner;
import mulan.data.MultiLabelInstances;
import mulan.evaluation.Evaluator;
import mulan.evaluation.measure.HammingLoss;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import weka.core.Instance;
import weka.core.SparseInstance;

/** What all five promise. */
@ParameterizedClass
@MethodSource("learners")
class LearnersTest {
  private final MultiLabelLearner learner;
  private final MultiLabelInstances train = Tables.awkward(200, 0);
  private final MultiLabelInstances test = Tables.awkward(200, 1);

  LearnersTest(MultiLabelLearner untrained) throws Exception {
    learner = untrained.makeCopy();
  }

  static List<MultiLabelLearner> learners() {
    return List.of(new MLC45(), new AdaBoostMH(30), new AdaBoostMR(30), new RankSVM(), new MMAC());
  }

  private double[][] confidences(MultiLabelLearner trained) throws Exception {
    double[][] confidences = new double[test.getNumInstances()][];
    for (int row = 0; row < confidences.length; row++) {
      confidences[row] = trained.makePrediction(test.getDataSet().get(row)).getConfidences();
      assertTrue(Arrays.stream(confidences[row]).allMatch(value -> value >= 0 && value <= 1));
    }
    return confidences;
  }

  @Test
  void learnsAndLeavesItsRowsAsTheyWere() throws Exception {
    String before = train.getDataSet().toString();
    learner.build(train);
    assertEquals(before, train.getDataSet().toString());
    HammingLoss loss = new HammingLoss();
    new Evaluator().evaluate(learner, test, List.of(loss));
    double ofNoLabel = test.getCardinality() / test.getNumLabels();
    // MMAC follows one rule, and here each label has causes of its own.
    double share = learner instanceof MMAC ? 0.95 : 0.7;
    assertTrue(loss.getValue() < share * ofNoLabel, loss + " against " + ofNoLabel);
  }

  @Test
  void sparseRowsCopiesAndSecondTrainingsPredictTheSame() throws Exception {
    learner.build(train);
    double[][] expected = confidences(learner);
    assertArrayEquals(expected, confidences(learner.makeCopy()));
    train.getDataSet().replaceAll(SparseInstance::new);
    test.getDataSet().replaceAll(SparseInstance::new);
    for (Instance row : test.getDataSet()) {
      Arrays.stream(test.getLabelIndices()).forEach(row::setMissing);
    }
    learner.build(train);
    assertArrayEquals(expected, confidences(learner));
  }

  @Test
  void dataWithNothingToLearnIsTaken() throws Exception {
    for (String rows : List.of("1,?,0,0", "1,?,1,1 1,?,1,1", "1,?,1,0 1,?,1,0 1,?,1,0")) {
      MultiLabelInstances data = Tables.of("x numeric; y numeric; a; b", rows);
      learner.build(data);
      Instance row = data.getDataSet().get(0);
      boolean[] expected = {row.value(2) == 1, row.value(3) == 1};
      assertArrayEquals(expected, learner.makePrediction(row).getBipartition());
    }
  }

  @Test
  void weightsCountAsCopiesOrAreRefused() throws Exception {
    MultiLabelInstances copied = Tables.awkward(200, 0);
    for (int row = 0; row < 50; row++) {
      copied.getDataSet().add(copied.getDataSet().get(row));
      train.getDataSet().get(row).setWeight(2);
    }
    if (learner instanceof MMAC) {
      assertFails(IllegalArgumentException.class, () -> learner.build(train), "no weights");
      return;
    }
    learner.build(copied);
    double[][] expected = confidences(learner);
    learner.build(train);
    double[][] weighted = confidences(learner);
    for (int row = 0; row < expected.length; row++) {
      assertArrayEquals(expected[row], weighted[row], learner instanceof RankSVM ? 0.05 : 1e-6);
    }
  }

  @Test
  void textAndMissingLabelsAreRefused() {
    assertFails(
        IllegalArgumentException.class,
        () -> learner.build(Tables.of("note string; a; b", "hello,1,0")),
        "string attributes, such as 'note'");
    train.getDataSet().get(5).setMissing(1);
    assertFails(IllegalArgumentException.class, () -> learner.build(train), "'a' is missing");
  }

  @Test
  void trainingCanBeInterrupted() {
    Thread.currentThread().interrupt();
    assertThrows(InterruptedException.class, () -> learner.build(train));
  }
}
