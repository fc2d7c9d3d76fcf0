package mlstrat;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.awt.Component;
import java.awt.Container;
import java.util.ArrayList;
import java.util.List;
import javax.swing.JLabel;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weka.gui.GenericObjectEditor;
import weka.gui.PropertySheetPanel;

class DialogsTest {
  /** The fields' names, from the top. */
  private static List<String> fields(Component component) {
    List<String> names = new ArrayList<>();
    if (component instanceof JLabel) {
      names.add(((JLabel) component).getText());
    } else if (component instanceof Container) {
      for (Component child : ((Container) component).getComponents()) {
        names.addAll(fields(child));
      }
    }
    names.removeIf(String::isBlank);
    return names;
  }

  @ParameterizedTest
  @CsvSource({
    "weka.filters.unsupervised.instance.MultiLabelStratify, labelIndices labelsXml numFolds fold",
    "weka.knowledgeflow.steps.MultiLabelFoldMaker, labelIndices labelsXml numFolds",
    "meka.experiment.evaluators.StratifiedCrossValidation, numFolds",
    "meka.experiment.evaluators.StratifiedPercentageSplit, trainPercentage"
  })
  void labelsAndFoldsComeFirst(String component, String names) throws Exception {
    GenericObjectEditor.registerEditors();
    PropertySheetPanel sheet = new PropertySheetPanel();
    sheet.setTarget(Class.forName(component).getConstructor().newInstance());
    List<String> first = List.of(names.split(" "));
    assertEquals(first, fields(sheet).subList(0, first.size()));
  }
}
