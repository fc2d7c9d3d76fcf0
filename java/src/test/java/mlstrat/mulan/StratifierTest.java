package mlstrat.mulan;

import static mlstrat.Fixtures.assertFails;
import static mlstrat.Fixtures.ids;
import static mlstrat.Fixtures.positives;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import mlstrat.Fixtures;
import mlstrat.SplitException;
import mulan.data.LabelNodeImpl;
import mulan.data.LabelsMetaDataImpl;
import mulan.data.MultiLabelInstances;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weka.core.Instances;

class StratifierTest {
  static MultiLabelInstances toy() throws Exception {
    return toy(Fixtures.labelsLast());
  }

  static MultiLabelInstances toy(Instances rows) throws Exception {
    LabelsMetaDataImpl labels = new LabelsMetaDataImpl();
    List.of("a", "b", "c").forEach(name -> labels.addRootNode(new LabelNodeImpl(name)));
    return new MultiLabelInstances(rows, labels);
  }

  @Test
  void foldsAreBalancedAndTheInputIsUntouched() throws Exception {
    MultiLabelInstances data = toy();
    List<Integer> seen = new ArrayList<>();
    for (MultiLabelInstances fold : new Stratifier().stratify(data, 6)) {
      assertEquals(10, fold.getNumInstances());
      assertEquals(List.of(5, 2, 1), positives(fold.getDataSet()));
      seen.addAll(ids(fold.getDataSet()));
      fold.getDataSet().get(0).setValue(0, -1);
    }
    Collections.sort(seen);
    assertEquals(ids(toy().getDataSet()), seen);
    assertEquals(toy().getDataSet().toString(), data.getDataSet().toString());
  }

  @Test
  void partsFollowTheProportions() throws Exception {
    MultiLabelInstances[] parts =
        new Stratifier().stratify(toy(), new double[] {1 / 2.0, 1 / 3.0, 1 / 6.0});
    assertEquals(List.of(15, 6, 3), positives(parts[0].getDataSet()));
    assertEquals(List.of(10, 4, 2), positives(parts[1].getDataSet()));
    assertEquals(List.of(5, 2, 1), positives(parts[2].getDataSet()));
  }

  @Test
  void badRequestsAreRefused() throws Exception {
    MultiLabelInstances data = toy();
    Stratifier stratifier = new Stratifier();
    assertFails(IllegalArgumentException.class, () -> stratifier.stratify(data, 1), "at least 2");
    assertFails(
        IllegalArgumentException.class,
        () -> stratifier.stratify(data, new double[] {0.5, 0.4}),
        "sum to 0.9");
    data.getDataSet().get(4).setMissing(2);
    assertFails(IllegalArgumentException.class, () -> stratifier.stratify(data, 2), "'b'", "row 5");
  }

  @Test
  void interruptEndsTheWorkerAndIsKept(@TempDir Path folder) throws Exception {
    MultiLabelInstances data = toy();
    Stratifier stratifier = new Stratifier();
    stratifier.setPython(Fixtures.script(folder, "time.sleep(200)"));
    Fixtures.onceStarted(folder, Thread.currentThread()::interrupt);
    assertFails(SplitException.class, () -> stratifier.stratify(data, 2), "interrupted");
    assertTrue(Thread.interrupted());
    Fixtures.assertEnded(folder);
  }
}
