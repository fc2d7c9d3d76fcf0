package mlstrat.internal.tab;

import java.awt.GridLayout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.swing.ButtonGroup;
import javax.swing.DefaultComboBoxModel;
import javax.swing.JComboBox;
import javax.swing.JComponent;
import javax.swing.JLabel;
import javax.swing.JList;
import javax.swing.JPanel;
import javax.swing.JRadioButton;
import javax.swing.JTextField;
import mlstrat.internal.Parts;
import weka.core.Instances;

/** How the rows are divided, and what is measured. */
final class TestOptions extends JPanel {
  private static final long serialVersionUID = 1L;
  private static final String NO_GROUP = "(none)";

  private final JRadioButton usesFolds = new JRadioButton("Folds", true);
  private final JRadioButton usesPercentage = new JRadioButton("Training %");
  private final JTextField folds = new JTextField("10", 11);
  private final JTextField percentage = new JTextField("66");
  private final JComboBox<String> group = new JComboBox<>();
  private final JComboBox<String> missing =
      new JComboBox<>(new String[] {"error", "negative", "unknown"});
  private final JTextField seed = new JTextField("0");
  private final List<String> allMeasures = new ArrayList<>();
  private List<String> measures = new ArrayList<>();

  TestOptions() {
    super(new GridLayout(0, 2, Widgets.GAP, 2));
    ButtonGroup modes = new ButtonGroup();
    modes.add(usesFolds);
    modes.add(usesPercentage);
    percentage.setEnabled(false);
    usesFolds.addItemListener(
        event -> {
          folds.setEnabled(usesFolds.isSelected());
          percentage.setEnabled(!usesFolds.isSelected());
        });
    group.setPrototypeDisplayValue(NO_GROUP);
    Widgets.showAsText((JComponent) group.getRenderer());
    addRow(usesFolds, folds, "folds", "Cross-validate on this many stratified folds");
    addRow(usesPercentage, percentage, "percentage", "Train on this share, and test on the rest");
    addRow(
        new JLabel("Group attribute"),
        group,
        "group",
        "Rows that agree in it, such as one patient's, stay together. It is no feature");
    addRow(
        new JLabel("Missing labels"),
        missing,
        "missing",
        "Whether a missing label is refused, is negative, or was not measured");
    addRow(new JLabel("Seed"), seed, "seed", "Seeds the split and the learner");
    Widgets.titled("Test options", this);
  }

  private void addRow(JComponent title, JComponent field, String name, String tip) {
    field.setName(name);
    field.setToolTipText(tip);
    add(title);
    add(field);
  }

  /** Lists the attributes, and keeps the group attribute if the data still has it. */
  void setHeader(Instances header) {
    String before = group();
    List<String> names = Labels.attributeNames(header);
    names.add(0, NO_GROUP);
    group.setModel(new DefaultComboBoxModel<>(names.toArray(new String[0])));
    if (before != null) {
      group.setSelectedItem(before);
    }
  }

  /** Each line has a measure's name, a tab, and whether it is a default. */
  void offerMeasures(List<String> lines) {
    for (String line : lines) {
      String[] cells = line.split("\t");
      allMeasures.add(cells[0]);
      if (Boolean.parseBoolean(cells[1])) {
        measures.add(cells[0]);
      }
    }
  }

  void chooseMeasures() {
    JList<String> list = Widgets.listOf(allMeasures, measures);
    if (Widgets.ask(getParent(), "Measures", list, "OK", "Cancel") == 0) {
      measures = list.getSelectedValuesList();
    }
  }

  /** Null if there is none. */
  String group() {
    return group.getSelectedIndex() > 0 ? (String) group.getSelectedItem() : null;
  }

  /** The settings by their names in the request. Throws if one is not valid. */
  Map<String, Object> forPython() {
    Map<String, Object> settings = new HashMap<>();
    settings.put("parts", parts().forPython());
    settings.put("group", group());
    settings.put("missing", missing.getSelectedItem());
    settings.put("seed", wholeNumber(seed, "The seed"));
    settings.put("measures", measures.isEmpty() ? null : measures);
    return settings;
  }

  /** In words, for a result's heading. */
  String describe() {
    String mode = folds.getText().strip() + "-fold cross-validation";
    if (usesPercentage.isSelected()) {
      mode = "train on " + percentage.getText().strip() + "%, test on the rest";
    }
    if (group() != null) {
      mode += ", grouped by " + group();
    }
    return mode + ", seed " + seed.getText().strip();
  }

  private Parts parts() {
    if (usesFolds.isSelected()) {
      return Parts.folds(wholeNumber(folds, "The number of folds"));
    }
    try {
      return Parts.percentage(Double.parseDouble(percentage.getText()));
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          "The percentage must be a number, not '" + percentage.getText() + "'.", e);
    }
  }

  private static int wholeNumber(JTextField field, String what) {
    try {
      return Integer.parseInt(field.getText().strip());
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          what + " must be a whole number, not '" + field.getText() + "'.", e);
    }
  }
}
