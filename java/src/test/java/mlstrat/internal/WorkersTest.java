package mlstrat.internal;

import static mlstrat.Fixtures.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import mlstrat.Fixtures;
import mlstrat.SplitException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class WorkersTest {
  /** Puts the row with the seed's number in part 1. Three seeds have other effects. */
  private static final String WORKER =
      String.join(
          "\n",
          "import json",
          "for line in sys.stdin:",
          "    seed = json.loads(line)['seed']",
          "    if seed == -1: print('mlstrat-worker 2 0.0\\nrefused: no'); continue",
          "    if seed == -2: os._exit(3)",
          "    if seed == -3: time.sleep(2)",
          "    print('\\nmlstrat-worker 2 0.0\\nparts:', *(int(r == seed) for r in range(60)))");

  private final long usualIdleTime = Workers.idleMilliseconds;
  @TempDir private Path folder;
  private String python;

  @BeforeEach
  void writeTheStandIn() throws Exception {
    python = Fixtures.script(folder, WORKER);
  }

  @AfterEach
  void endTheStandIns() throws Exception {
    Workers.idleMilliseconds = usualIdleTime;
    killAll();
  }

  private void killAll() throws Exception {
    Fixtures.pids(folder).forEach(pid -> ProcessHandle.of(pid).ifPresent(ProcessHandle::destroy));
    Fixtures.assertEnded(folder);
  }

  private Void assertOwnAnswer(int seed, int timeLimit) throws InterruptedException {
    Splitter splitter = new Splitter();
    splitter.python = python;
    splitter.seed = seed;
    splitter.timeLimit = timeLimit;
    Split split =
        splitter.split(Fixtures.labelsLast(), new int[] {1}, Parts.folds(2), w -> {}, () -> false);
    int[] expected = new int[60];
    expected[seed] = 1;
    assertArrayEquals(expected, split.assignment);
    return null;
  }

  private int started() throws Exception {
    return Fixtures.pids(folder).size();
  }

  @Test
  void eachLineIsSeenOnceThoughEmptyOnesComeBetween() throws Exception {
    String program = "print('one'); print(); print(); print('two')";
    WorkerProcess worker = new WorkerProcess(Python.find(""), program, Map.of());
    List<Integer> sizes = new ArrayList<>();
    try {
      worker.exchange("", lines -> sizes.add(lines.size()) && lines.size() < 2, 0, () -> false);
    } finally {
      worker.close();
    }
    assertEquals(List.of(1, 2), sizes);
  }

  @Test
  void oneWorkerServesLaterSplitsEvenAfterRefusing() throws Exception {
    assertOwnAnswer(1, 0);
    assertFails(IllegalArgumentException.class, () -> assertOwnAnswer(-1, 0), "no");
    assertOwnAnswer(2, 0);
    assertEquals(1, started());
  }

  @Test
  void deadWorkerIsReplaced() throws Exception {
    assertOwnAnswer(1, 0);
    killAll();
    assertOwnAnswer(2, 0);
    assertEquals(2, started());
  }

  @Test
  void requestThatKillsWorkersIsTriedOnlyOnceMore() throws Exception {
    assertOwnAnswer(1, 0);
    assertFails(SplitException.class, () -> assertOwnAnswer(-2, 0), "exit code 3");
    assertEquals(2, started());
  }

  @Test
  void lateAnswerIsNeverTakenForTheNext() throws Exception {
    assertOwnAnswer(1, 0);
    assertFails(SplitException.class, () -> assertOwnAnswer(-3, 1), "within 1 s");
    assertEquals(1, started());
    assertOwnAnswer(2, 0);
  }

  @Test
  void idleWorkerEnds() throws Exception {
    Workers.idleMilliseconds = 50;
    assertOwnAnswer(1, 0);
    Fixtures.assertEnded(folder);
    assertOwnAnswer(2, 0);
  }

  @Test
  void threadsGetTheirOwnAnswers() throws Exception {
    List<Callable<Void>> splits = new ArrayList<>();
    for (int number = 0; number < 240; number++) {
      int seed = number % 60;
      splits.add(() -> assertOwnAnswer(seed, 0));
    }
    ExecutorService threads = Executors.newFixedThreadPool(4);
    for (Future<Void> split : threads.invokeAll(splits)) {
      split.get();
    }
    threads.shutdown();
    assertTrue(started() < 10);
  }
}
