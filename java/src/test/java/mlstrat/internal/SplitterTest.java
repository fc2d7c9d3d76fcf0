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
import java.util.Collections;
import java.util.List;
import java.util.Optional;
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
  @TempDir private Path folder;

  @AfterEach
  void noProcessIsLeft() {
    Fixtures.assertNoProcessLeft();
  }

  private int[] split() throws InterruptedException {
    return splitter.assign(data, new int[] {0}, Parts.folds(2));
  }

  private void usePython(String script) throws Exception {
    splitter.python = Fixtures.script(folder, script);
  }

  @Test
  void labelsButNoFeaturesReachPythonThroughPathsWithSpaces() throws Exception {
    Path request = folder.resolve("request");
    usePython("tee '" + request + "' | '" + Fixtures.PYTHON + "' \"$@\"");
    List<String> warnings = new ArrayList<>();

    int[] parts = splitter.assign(data, new int[] {0}, Parts.folds(2), warnings::add, () -> false);

    assertEquals(2, parts[0] + parts[1] + parts[2] + parts[3]);
    assertEquals(1, warnings.size());
    assertTrue(warnings.get(0).endsWith(data.attribute(0).name()), warnings.get(0));
    assertFalse(Files.readString(request).matches(".*(secret|hidden).*"));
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
  }

  @Test
  void missingPythonSaysHowToNameOne() {
    splitter.python = folder.resolve("absent").toString();
    assertFails(SplitException.class, this::split, "Cannot start", "absent", "install-plugin");
  }

  @Test
  void missingPackageSaysToInstallIt() throws Exception {
    usePython("exec '" + Fixtures.PYTHON + "' -I -S \"$@\"");
    assertFails(SplitException.class, this::split, "does not have", "Install mlstrat-weka");
  }

  @Test
  void versionMismatchSaysToInstallAgain() throws Exception {
    usePython("echo 'mlstrat-worker 3 7.1'; echo 'whatever protocol 3 says'");
    assertFails(SplitException.class, this::split, "7.1", "protocol 3", "install-plugin");
  }

  @Test
  void crashShowsTheEndOfTheErrorOutput() throws Exception {
    usePython("yes noise | head -c 1000000 >&2; echo 'MemoryError' >&2; kill -9 $$");
    assertFails(SplitException.class, this::split, "exit code 137", "MemoryError", "doctor");
  }

  @Test
  void hangEndsAtTheTimeLimitEvenIfTheRequestIsNeverRead() throws Exception {
    data.addAll(Collections.nCopies(100_000, data.get(0)));
    Path pid = folder.resolve("pid");
    usePython("sleep 200 & echo $! > '" + pid + "'; echo stuck >&2; wait");
    splitter.timeLimit = 2;

    assertFails(SplitException.class, this::split, "within 2 s", "time limit", "stuck");

    // An orphan that has ended stays listed, with no command, until the system collects it.
    Optional<ProcessHandle> child = ProcessHandle.of(Long.parseLong(Files.readString(pid).strip()));
    assertEquals(Optional.empty(), child.flatMap(process -> process.info().command()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "echo Welcome to the cluster", "exec yes", "printf '\\377\\0'"})
  void junkIsRefused(String script) throws Exception {
    usePython(script);
    assertFails(SplitException.class, this::split, "printed", "doctor");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"0 1 0", "0 1 0 1 0", "0 1 0 2", "0 1 0 -1", "0 0 0 0", "0 1 x 1", "0 1 0 1\nbye"})
  void invalidSplitsAreRefused(String parts) throws Exception {
    splitter.python = Fixtures.answering(folder, parts);
    assertFails(SplitException.class, this::split, "printed");
  }

  @Test
  void validSplitIsReturnedAsItIs() throws Exception {
    splitter.python = Fixtures.answering(folder, "1 0 0 1");
    assertArrayEquals(new int[] {1, 0, 0, 1}, split());
  }

  @Test
  void cancellingEndsTheWorker() throws Exception {
    usePython("exec sleep 200");
    assertThrows(InterruptedException.class, () -> splitter.check(() -> true));
  }
}
