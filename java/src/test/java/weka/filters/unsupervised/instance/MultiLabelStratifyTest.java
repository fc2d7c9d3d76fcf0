package weka.filters.unsupervised.instance;

import static java.util.concurrent.TimeUnit.SECONDS;
import static mlstrat.Fixtures.assertFails;
import static mlstrat.Fixtures.ids;
import static mlstrat.Fixtures.positives;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import meka.core.MLUtils;
import mlstrat.Fixtures;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weka.core.Instances;
import weka.core.SerializationHelper;
import weka.core.Utils;
import weka.filters.Filter;

class MultiLabelStratifyTest {
  private static final String ALL_OPTIONS =
      "-A -F 3 -M hybrid -N 4 -P 12.5 -R 2-last -S 7 -V -X \"my labels.xml\" -missing-negative"
          + " -python \"my envs/python\" -time-limit 5";

  private final MultiLabelStratify filter = new MultiLabelStratify();
  private Instances data = Fixtures.labelsLast();
  @TempDir private Path folder;

  /** Windows cannot delete the folder while a shell still reads a stand-in's script from it. */
  @AfterEach
  void awaitTheStandIns() throws Exception {
    for (long pid : Fixtures.pids(folder)) {
      ProcessHandle.of(pid)
          .flatMap(ProcessHandle::parent)
          .filter(parent -> !parent.equals(ProcessHandle.current()))
          .ifPresent(shell -> shell.onExit().completeOnTimeout(shell, 10, SECONDS).join());
    }
  }

  private Instances apply(String options) throws Exception {
    filter.setOptions(Utils.splitOptions(options));
    filter.setInputFormat(data);
    return Filter.useFilter(data, filter);
  }

  /** With a stand-in for Python that deals the 60 rows to three folds in turn. */
  private Instances applyDealt(String options) throws Exception {
    return applyAnswering(options + " -N 3", "0 1 2 ".repeat(20));
  }

  private Instances applyAnswering(String options, String parts) throws Exception {
    return apply(options + " " + pythonOption(Fixtures.answering(folder, parts.strip())));
  }

  private static String pythonOption(String python) {
    return Utils.joinOptions(new String[] {"-python", python});
  }

  @Test
  void outputsFoldOrItsComplementInTheOriginalOrder() throws Exception {
    assertEquals(List.of(1, 4, 7, 10), ids(applyDealt("-F 2")).subList(0, 4));
    assertEquals(List.of(0, 2, 3, 5), ids(applyDealt("-F 2 -V")).subList(0, 4));
    assertEquals(40, applyDealt("-F 2 -V").size());
  }

  @Test
  void percentageAndItsComplementAreBalanced() throws Exception {
    Instances train = apply("-P 50 -F 9 -N 2");
    Instances test = apply("-P 50 -V");
    assertEquals(List.of(15, 6, 3), positives(train));
    assertEquals(List.of(15, 6, 3), positives(test));
    assertTrue(ids(train).stream().noneMatch(ids(test)::contains));
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 0, 3})
  void anyClassIndexIsAcceptedAndKept(int classIndex) throws Exception {
    data.setClassIndex(classIndex);
    assertEquals(classIndex, applyDealt("").classIndex());
  }

  @ParameterizedTest
  @CsvSource({"false, ''", "false, -A", "true, ''", "true, -A"})
  void savedOutputOpensInMekaWithTheSameLabels(boolean loadedByMeka, String options)
      throws Exception {
    if (loadedByMeka) {
      MLUtils.prepareData(data);
    }
    Instances reopened = Fixtures.arff(applyDealt(options).toString());
    MLUtils.prepareData(reopened);
    assertEquals(3, reopened.classIndex());
    for (int label = 0; label < 3; label++) {
      assertEquals("abc".charAt(label) + "-", reopened.attribute(label).name());
    }
  }

  @Test
  void labelsThatMekaHasMovedAreTheOnesBalanced() throws Exception {
    MLUtils.prepareData(data);
    assertEquals(List.of(5, 2, 1), positives(apply("-N 6")));
  }

  @Test
  void foldAttributeCountsFromOneAndKeepsEverythingElse() throws Exception {
    data =
        Fixtures.arff(
            "@relation r\n@attribute fold string\n@attribute a numeric\n@data\n"
                + "'x, y',1,{0.5}\n{0 z}\nw,0\n".repeat(20));
    Instances output = applyDealt("-A -R last");
    assertEquals(60, output.size());
    assertEquals("@attribute fold2 {1,2,3}", output.attribute(2).toString());
    assertEquals("['x, y',1,1,{0.5}, {0 z,2 2}, w,0,3]", output.subList(0, 3).toString());

    Instances secondBatch = Filter.useFilter(data, filter);
    assertEquals("['x, y',1,?,{0.5}, {0 z,2 ?}, w,0,?]", secondBatch.subList(0, 3).toString());
  }

  @Test
  void orderedFoldsComeLargerFirstAndMustBeWhatMekaCuts() throws Exception {
    data.delete(0);
    Instances ordered = applyAnswering("-O -N 2", "1 0 ".repeat(29) + "1");
    assertEquals(List.of(1, 3, 5), ids(ordered).subList(0, 3));
    assertEquals(List.of(59, 2, 4), ids(ordered).subList(29, 32));
    assertFails(
        IllegalArgumentException.class,
        () -> applyAnswering("-O -N 2", "1 0 ".repeat(28) + "1 1 1"),
        "from 28 to 31 rows");
  }

  @Test
  void groupAttributeLeavesEveryBatchUnlessItIsKept() throws Exception {
    data = Fixtures.withAttribute("patient numeric", id -> id / 20);
    data.setClass(data.attribute("c"));
    Instances fold = apply("-N 3 -groups patient");
    assertEquals(1, ids(fold).stream().map(id -> id / 20).distinct().count());
    assertNull(fold.attribute("patient"));
    assertEquals("c", fold.classAttribute().name());
    assertEquals("59,0,0,0", Filter.useFilter(data, filter).lastInstance().toString());
    assertTrue(data.equalHeaders(apply("-N 3 -groups patient -keep-attributes")));
  }

  @Test
  void itsOwnFoldAttributeGivesTheSameFoldsAgain() throws Exception {
    List<Integer> second = ids(apply("-N 3 -F 2 -S 4"));
    data = apply("-N 3 -A -S 4");
    assertEquals(second, ids(apply("-N 3 -F 2 -fold-attribute fold -python absent")));
  }

  @Test
  void laterBatchesPassThrough() throws Exception {
    applyDealt("");
    assertEquals(ids(data), ids(Filter.useFilter(data, filter)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "-N 1 | at least 2",
        "-N 3 -F 4 | from 1 to 3",
        "-F 0 | from 1 to 10",
        "-P 100 | below 100",
        "-A -V | no selection",
        "-O -V | no selection",
        "-groups patient | no attribute named 'patient'",
        "-groups b | one of the labels",
        "-groups id -M hybrid | does not take groups",
        "-effort 0 | effort must be",
        "-R 2-5 | beyond the 4 attributes",
        "-R 2..4 | not a range",
        "-R , | not a range",
        "-R 2 -X a.xml | not both",
        "-X absent.xml | absent.xml",
        "-X . | not the folder",
        "-N ten | -N",
        "-time-limit -1 | 0 or more",
        "-Z | -Z"
      })
  void badOptionsAreNamed(String options, String message) {
    assertFails(Exception.class, () -> apply(options), message);
  }

  @ParameterizedTest
  @CsvSource({"toy, labelIndices", "toy: -C 9, 4 attributes"})
  void relationWithoutUsableLabelsIsRefused(String name, String message) {
    data.setRelationName(name);
    assertFails(IllegalArgumentException.class, () -> apply(""), message);
  }

  @Test
  void settersTakeHalfTypedValues() {
    filter.setNumFolds(1);
    filter.setFold(0);
    filter.setLabelIndices("7-");
    filter.setLabelsXml(folder.toFile());
    assertEquals("-F 0 -M optimized -N 1 -R 7- -S 0", Utils.joinOptions(filter.getOptions()));
    assertEquals(new File(""), filter.getLabelsXml());
  }

  @Test
  void optionsSurviveSerialisationAndAbsentOnesAreReset() throws Exception {
    filter.setOptions(Utils.splitOptions(ALL_OPTIONS));
    assertEquals(ALL_OPTIONS, Utils.joinOptions(Filter.makeCopy(filter).getOptions()));
    filter.setOptions(new String[0]);
    assertEquals("-F 1 -M optimized -N 10 -S 0", Utils.joinOptions(filter.getOptions()));
  }

  @Test
  void filterSavedByTheFirstReleaseOpens() throws Exception {
    Object saved = SerializationHelper.read(getClass().getResourceAsStream("/v1/filter.ser"));
    assertEquals(ALL_OPTIONS, Utils.joinOptions(((Filter) saved).getOptions()));
  }

  @Test
  void explorersStopEndsTheWorker() throws Exception {
    String python = Fixtures.script(folder, "time.sleep(200)");
    Fixtures.onceStarted(folder, Thread.currentThread()::interrupt);
    assertThrows(InterruptedException.class, () -> apply(pythonOption(python)));
    Fixtures.assertEnded(folder);
  }
}
