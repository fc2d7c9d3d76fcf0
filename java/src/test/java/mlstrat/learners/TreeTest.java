package mlstrat.learners;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import mulan.data.MultiLabelInstances;
import org.junit.jupiter.api.Test;
import weka.core.Instance;

/** ML-C4.5 on an example that is small enough to work by hand. */
class TreeTest {
  private static final String HEADER = "sky {sun,rain,snow}; heat numeric; walk; swim";
  private static final String ROWS =
      "sun,10,1,0 sun,12,1,0 sun,28,1,1 sun,30,1,1 "
          + "rain,11,0,0 rain,13,0,0 rain,29,0,0 rain,31,0,0";

  private static TreeSplit split(String rows, int feature) throws Exception {
    Examples examples = new Examples(Tables.of(HEADER, rows));
    double[][] counts = examples.counts();
    return new TreeSplit(examples.columns().get(feature), counts, Vectors.sum(counts, 3), 2);
  }

  @Test
  void entropyIsTheSumOfTheLabelsEntropies() {
    // Of 8 rows, 4 walk and 2 swim: H(1/2) + H(1/4) = 1 + 0.811278 bits.
    assertEquals(1.811278, TreeSplit.bits(new double[] {4, 2, 8}) / 8, 1e-6);
  }

  @Test
  void gainsAreThoseWorkedByHand() throws Exception {
    // The sunny half keeps 1 bit, and the rainy half none.
    assertEquals(1.811278 - 0.5, split(ROWS, 0).gain, 1e-6);
    assertEquals(1.811278 - 0.5, split(ROWS, 0).gainRatio, 1e-6);
    // The cool half keeps 1 bit and the warm one 2. The five thresholds cost log2(5) / 8.
    assertEquals(1.811278 - 1.5 - 0.290241, split(ROWS, 1).gain, 1e-6);
    assertEquals("[heat <= 20.5, heat > 20.5]", split(ROWS, 1).conditions.toString());
    // Two rows with no sky: 8/10 of the gain, over H(0.4, 0.4, 0.2) = 1.521928.
    TreeSplit partly = split(ROWS + " ?,5,0,0 ?,6,0,0", 0);
    assertEquals(0.8 * 1.311278 / 1.521928, partly.gainRatio, 1e-6);
  }

  @Test
  void treeIsTheOneWorkedByHand() throws Exception {
    MultiLabelInstances data = Tables.of(HEADER, ROWS);
    MLC45 tree = new MLC45();
    tree.build(data);
    assertEquals(
        String.join(
            "\n",
            "ML-C4.5",
            "sky = sun",
            "|   heat <= 20: {walk} (2/0)",
            "|   heat > 20: {walk, swim} (2/0)",
            "sky = rain: {} (4/0)"),
        tree.toString());
    Instance warm = data.getDataSet().get(3);
    warm.setMissing(0);
    assertArrayEquals(new double[] {0.5, 0.5}, tree.makePrediction(warm).getConfidences());
    warm.setValue(0, "snow");
    assertArrayEquals(new double[] {0.5, 0.25}, tree.makePrediction(warm).getConfidences());
  }

  @Test
  void testThatChangesNoLeafIsPruned() throws Exception {
    MultiLabelInstances data = Tables.of(HEADER, "sun,1,1,0 rain,1,1,0 ".repeat(6) + "sun,1,0,0");
    MLC45 pruned = new MLC45();
    pruned.build(data);
    assertEquals("ML-C4.5: {walk} (13/1)", pruned.toString());
    MLC45 whole = new MLC45(2, 0);
    whole.build(data);
    assertEquals("ML-C4.5\nsky = sun: {walk} (7/1)\nsky = rain: {walk} (6/0)", whole.toString());
  }
}
