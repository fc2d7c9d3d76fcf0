package mlstrat.bridge;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import mulan.classifier.MultiLabelOutput;
import mulan.evaluation.measure.Measure;
import mulan.evaluation.measure.MicroAUC;
import org.junit.jupiter.api.Test;

class AucTest {
  private static <T extends Measure> T fed(T measure) {
    measure.update(new MultiLabelOutput(new double[] {0.9, 0.4}), new boolean[] {true, false});
    measure.update(new MultiLabelOutput(new double[] {0.5, 0.4}), new boolean[] {false, true});
    measure.update(new MultiLabelOutput(new double[] {0.3, 0.1}), new boolean[] {true, false});
    return measure;
  }

  @Test
  void mulansOwnIsBrokenOnThisWeka() {
    assertThrows(NoSuchMethodError.class, fed(new MicroAUC(2))::getValue);
  }

  @Test
  void microCountsOrderedPairsOverAllLabelsAndHalvesTies() {
    // Positives 0.9, 0.4 and 0.3 beat 3, 1.5 and 1 of the negatives 0.5, 0.4 and 0.1.
    assertEquals(5.5 / 9, fed(new MicroAuc(2)).getValue(), 1e-15);
  }

  @Test
  void macroAveragesTheLabels() {
    MacroAuc macro = fed(new MacroAuc(2));
    assertEquals(0.5, macro.getValue(0));
    assertEquals(0.75, macro.getValue(1));
    assertEquals(0.625, macro.getValue());
  }

  @Test
  void labelsWithoutPositivesAreUndefined() {
    MacroAuc macro = new MacroAuc(2);
    assertEquals(Double.NaN, macro.getValue());
    macro.update(new MultiLabelOutput(new double[] {0.9, 0.4}), new boolean[] {true, false});
    macro.update(new MultiLabelOutput(new double[] {0.5, 0.4}), new boolean[] {false, false});
    assertEquals(1, macro.getValue(0));
    assertEquals(Double.NaN, macro.getValue());
  }
}
