package mlstrat.internal;

import static mlstrat.Fixtures.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import mlstrat.Fixtures;
import mlstrat.SplitException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weka.core.Instances;

@Timeout(300)
class SplitterTest {
  private final Splitter splitter = new Splitter();
  private Instances data =
      Fixtures.arff(
          "@relation r\n@attribute 'é \"\\\\n' {no,yes}\n@attribute secret {hidden}\n@data\n"
              + "yes,hidden\nno,hidden\nno,hidden\nno,hidden");
  private final List<String> warnings = new ArrayList<>();
  @TempDir private Path folder;

  @AfterEach
  void noProcessIsLeft() throws Exception {
    Fixtures.assertEnded(folder);
  }

  private int[] split() throws InterruptedException {
    return splitter.split(data, new int[] {0}, Parts.folds(2), warnings::add, () -> false)
        .assignment;
  }

  private void usePython(String script) throws Exception {
    splitter.python = Fixtures.script(folder, script);
  }

  @Test
  void labelsButNoFeaturesAreSent() throws Exception {
    usePython("note('request', input()); print('mlstrat-worker 2 0.0\\nparts: 1 0 0 1')");
    assertArrayEquals(new int[] {1, 0, 0, 1}, split());
    String request = Files.readString(folder.resolve("request"));
    assertTrue(request.contains("yes"));
    assertFalse(request.contains("secret") || request.contains("hidden"));
  }

  @Test
  void anyNameComesBackWholeInWarnings() throws Exception {
    assertEquals(2, Arrays.stream(split()).sum());
    assertEquals(1, warnings.size());
    assertTrue(warnings.get(0).endsWith(data.attribute(0).name()), warnings.get(0));
  }

  @Test
  void pythonJudgesTheMethod() {
    splitter.method = "best";
    assertFails(IllegalArgumentException.class, this::split, "'best'", "optimized");
  }

  @Test
  void missingLabelsAreRefusedOrNegative() throws Exception {
    data.get(1).setValue(0, "yes");
    data.get(2).setMissing(0);
    data.get(3).setMissing(0);
    assertFails(IllegalArgumentException.class, this::split, "row 3", "-missing-negative");

    splitter.missingAsNegative = true;
    int[] parts = split();
    assertNotEquals(parts[0], parts[1]);

    splitter.missingAsUnknown = true;
    assertFails(IllegalArgumentException.class, this::split, "not both");
  }

  @Test
  void missingPythonSaysHowToNameOne() {
    splitter.python = folder.resolve("absent").toString();
    assertFails(SplitException.class, this::split, "Cannot start", "absent", "install-plugin");
  }

  @Test
  void missingPackageSaysToInstallIt() throws Exception {
    usePython("exit(subprocess.call([sys.executable, '-I', '-S', '-c', 'import mlstrat_weka']))");
    assertFails(SplitException.class, this::split, "does not have", "Install mlstrat-weka");
  }

  @Test
  void versionMismatchSaysToInstallAgain() throws Exception {
    usePython("print('mlstrat-worker 3 7.1'); time.sleep(200)");
    assertFails(SplitException.class, this::split, "7.1", "protocol 3", "install-plugin");
  }

  @Test
  void theFirstReleasesPythonIsNamed() throws Exception {
    // Its worker has no serve.
    usePython("from mlstrat_weka._version import serve");
    assertFails(SplitException.class, this::split, "do not match", "0.1.0", "Upgrade");
  }

  @Test
  void crashShowsTheEndOfTheErrorOutput() throws Exception {
    usePython("print('noise' * 200_000, 'MemoryError', file=sys.stderr); os._exit(137)");
    assertFails(SplitException.class, this::split, "exit code 137", "MemoryError", "doctor");
  }

  @Test
  void hangEndsAtTheTimeLimitEvenIfTheRequestIsNeverRead() throws Exception {
    data.addAll(Collections.nCopies(100_000, data.get(0)));
    usePython(
        "note('pids', subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(200)']).pid)"
            + "\nprint('stuck', file=sys.stderr); time.sleep(200)");
    splitter.timeLimit = 2;
    assertFails(SplitException.class, this::split, "within 2 s", "time limit", "stuck");
    assertEquals(2, Fixtures.pids(folder).size());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pass",
        "print('Welcome to the cluster')",
        "while True: print('y')",
        "os.write(1, bytes([255, 0]))",
        "print('mlstrat-worker 2 0.0\\nbye')",
        "print('mlstrat-worker 2 0.0')"
      })
  void junkIsRefused(String script) throws Exception {
    usePython(script);
    assertFails(SplitException.class, this::split, "printed", "doctor");
  }

  @ParameterizedTest
  @ValueSource(strings = {"0 1 0", "0 1 0 1 0", "0 1 0 2", "0 1 0 -1", "0 0 0 0", "0 1 x 1"})
  void invalidSplitsAreRefused(String parts) throws Exception {
    splitter.python = Fixtures.answering(folder, parts);
    assertFails(SplitException.class, this::split, "printed");
  }

  @Test
  void cancellingEndsTheWorker() throws Exception {
    usePython("time.sleep(200)");
    assertThrows(
        InterruptedException.class, () -> splitter.check(folder.resolve("pids").toFile()::exists));
  }
}
