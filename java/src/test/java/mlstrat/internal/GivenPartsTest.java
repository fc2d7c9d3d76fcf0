package mlstrat.internal;

import static mlstrat.Fixtures.assertFails;
import static mlstrat.Fixtures.ids;
import static mlstrat.Fixtures.withAttribute;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import mlstrat.Fixtures;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weka.core.Instances;

class GivenPartsTest {
  private final Splitter splitter = new Splitter();
  private final List<String> warnings = new ArrayList<>();
  private Instances data = Fixtures.labelsLast();
  @TempDir private Path folder;

  @BeforeEach
  void haveNoPython() {
    splitter.python = "absent";
  }

  private Split split(Parts parts) throws InterruptedException {
    return splitter.split(data, new MekaRelation(data).labels(), parts, warnings::add, () -> false);
  }

  private void assertRefused(Parts parts, String... says) {
    assertFails(IllegalArgumentException.class, () -> split(parts), says);
  }

  /** Deals the rows to three parts in turn, and lists them backwards. */
  private void store(String header, String line) throws Exception {
    StringBuilder text = new StringBuilder(header);
    for (int row = 59; row >= 0; row--) {
      text.append(String.format(line, row, row % 3));
    }
    splitter.assignmentFile = Files.writeString(folder.resolve("assignment.csv"), text).toFile();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "numeric | 0 1 2",
        "numeric | 1 2 10",
        "{10,2,1} | 1 2 10",
        "string | fold9 fold10 fold11",
        "numeric | -1 0.5 2",
        "{test,val,train} | train val test"
      })
  void partsComeInTheirNaturalOrder(String type, String values) throws Exception {
    data = withAttribute("part " + type, id -> values.split(" ")[2 - id % 3]);
    splitter.attributes.fold = "part";
    for (int part = 0; part < 3; part++) {
      assertEquals(2 - part, ids(split(Parts.folds(3).withoutRoles()).inPart(part)).get(0));
    }
    assertEquals(List.of(), warnings);
  }

  @Test
  void otherPartsThanTheSettingsAskForAreRefused() {
    data = withAttribute("is_train {0,1}", id -> id < 45 ? 1 : 0);
    splitter.attributes.fold = "is_train";
    assertRefused(Parts.folds(10), "2 parts in the attribute 'is_train'", "ask for 10");
    assertRefused(Parts.percentage(75), "'0'", "has 25%", "ask for 75%");
    data.get(7).setMissing(0);
    assertRefused(Parts.folds(2), "Row 8 has no part");
  }

  private void nameParts(String names) {
    String[] each = names.split(" ");
    data = withAttribute("part string", id -> each[id % each.length]);
    splitter.attributes.fold = "part";
  }

  @ParameterizedTest
  @CsvSource({
    "test fold0 fold1, is reserved",
    "1 2 Testing, is reserved",
    "train val test, a hold-out",
    "Training other, a hold-out",
    "a dev, a hold-out"
  })
  void partsWithOtherRolesAreNoFolds(String names, String message) {
    nameParts(names);
    assertRefused(Parts.folds(names.split(" ").length), "the attribute 'part'", message);
  }

  @ParameterizedTest
  @CsvSource({"test1 test2", "device1 device2", "fold1 val", "Denmark Spain Devon Valais"})
  void namesThatOnlyLookLikeRolesAreFolds(String names) throws Exception {
    nameParts(names);
    int count = names.split(" ").length;
    assertEquals(60 / count, split(Parts.folds(count)).inPart(0).size());
  }

  @ParameterizedTest
  @CsvSource({"test train", "val work", "test val", "other train"})
  void holdOutTestsOnThePartThatIsNamedForIt(String names) throws Exception {
    nameParts(names);
    assertEquals(List.of(0, 2), ids(split(Parts.percentage(50)).inPart(1)).subList(0, 2));
  }

  @Test
  void partNamedForTrainingIsNeverTestedOn() {
    nameParts("train1 train2");
    assertRefused(Parts.percentage(50), "neither can be tested on");
  }

  @Test
  void dividedGroupIsRefused() throws Exception {
    data = withAttribute("patient numeric", id -> id == 58 ? 0 : id % 3);
    splitter.attributes.group = "patient";
    store("row,part\n", "%d,%d\n");
    assertRefused(Parts.folds(3), "Rows 1 and 59");
  }

  @Test
  void foldAttributeThatWouldBeTrainedOnIsPointedOut() throws Exception {
    data = withAttribute("fold numeric", id -> id % 3);
    store("row,part\n", "%d,%d\n");
    split(Parts.folds(3));
    assertTrue(warnings.toString().contains("will train on the attribute 'fold'"));
    splitter.attributes.fold = "fold";
    assertRefused(Parts.folds(3), "not both");
  }

  @Test
  void assignmentIsReadAsSpreadsheetsAndPandasSaveIt() throws Exception {
    String[][] forms = {
      {"row,part\n", "%d,%d\n"},
      {"\uFEFF\"row\";\"part\"\r\n", "%d;%d,00\r\n;\r\n"},
      {",Part,Row\n", "7,%2$d.0e+00,%1$d\n"},
      {"row,part,id\n", "%d,%d,\"a,\"\"b\"\";\r\n7,1\"\n"},
      {"row,part,note\n", "%d,%d,a 5\" disk\n"},
      {"id;row;part\n", "\"a;$1\\\";%d;\"%d,00\"\n"},
      {"row\tpart\r", "%d\t%d\r"}
    };
    for (String[] form : forms) {
      store(form[0], form[1]);
      assertEquals(List.of(1, 4, 7), ids(split(Parts.folds(3)).inPart(1)).subList(0, 3));
    }
    assertTrue(warnings.get(0).contains("Only the number of rows was checked"));
  }

  private void report(String members) throws Exception {
    store("row,part\n", "%d,%d\n");
    String json = "\uFEFF{'format':'mlstrat-split', 'ld': [1e-05, 4294967296, {}, []],\n" + members;
    Files.writeString(folder.resolve("report.json"), json.replace('\'', '"'));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "'format_version': 1, 'labels_digest': '0', 'sizes': {'counts': true}} | for other data",
        "'format_version': 1, 'names': ['\\'counts\\': true}', '\\\\']} | for other data",
        "'format_version': 1, 'ids_digest': '0'} | Java matches rows by position",
        "'format_version': 1, 'options': {'counts': true}, 'names': ['0', '1', 'test']} | reserved",
        "'format_version': 2} | later version",
        "'format_version': 1, 'labels_di | is damaged: line 2",
        "'format_version' 1} | is damaged"
      })
  void reportIsReadByItsStructure(String members, String message) throws Exception {
    report(members);
    assertRefused(Parts.folds(3), folder.toString(), message);
  }

  @Test
  void storedGroupsStayWholeAndAreNoFeature() throws Exception {
    report("'format_version': 1, 'options': {'counts': true}, 'group_columns': ['H\\u00f6he']}");
    data = withAttribute("Höhe numeric", id -> id % 3);
    assertNull(split(Parts.folds(3)).inPart(0).attribute("Höhe"));
    assertNull(splitter.forLearning(new Instances(data, 0)).attribute("Höhe"));
    data = withAttribute("Höhe numeric", id -> id / 2);
    assertRefused(Parts.folds(3), "Rows 1 and 2 are in one group");
  }

  @Test
  void countsAreLeftForPythonToCheck() throws Exception {
    report("'format_version': 1, 'options': {'cover': {}, 'counts': true}}");
    split(Parts.folds(3));
    assertTrue(warnings.get(0).contains("Only the number of rows was checked"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "id,fold | %d,%d | must name 'row' and 'part'",
        "row,part | 7,%2$d | each row once",
        "row,part | 1%d,%d | each row once",
        "row,part | %d,0.5 | whole numbers",
        "row,part | %d | whole numbers",
        "row,part | %d,%d%n0,0 | it has 120 rows"
      })
  void faultyAssignmentIsNamed(String header, String line, String message) throws Exception {
    store(header + "\n", line + "\n");
    assertRefused(Parts.folds(3), "assignment.csv", message);
  }
}
