package mlstrat.internal.tab;

import java.awt.GridLayout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.swing.JCheckBox;
import javax.swing.JComboBox;
import javax.swing.JLabel;
import javax.swing.JPanel;
import javax.swing.JTextField;
import javax.swing.event.DocumentEvent;
import javax.swing.event.DocumentListener;
import weka.classifiers.Classifier;
import weka.classifiers.trees.J48;
import weka.core.Utils;
import weka.gui.GenericObjectEditor;
import weka.gui.PropertyPanel;

/** A learner's text, from Python's list or typed in, and its base, from Weka's chooser. */
final class LearnerChooser extends JPanel implements DocumentListener {
  private static final long serialVersionUID = 1L;
  private static final String USUAL_HINT = "Write k=5|10 to tune an option.";

  private final JComboBox<String> learners = new JComboBox<>();
  private final JTextField typed;
  private final JLabel hint = Widgets.note();
  private final JCheckBox usesBase = new JCheckBox("Other base");
  private final GenericObjectEditor baseEditor = new GenericObjectEditor();
  private final PropertyPanel basePanel;

  /** By each listed learner's name. The base is empty if it takes none. */
  private final Map<String, String> defaultBases = new HashMap<>();

  private final Map<String, String> hints = new HashMap<>();

  LearnerChooser() {
    super(new GridLayout(0, 1, 0, 2));
    learners.setName("learner");
    learners.setEditable(true);
    learners.setMaximumRowCount(20);
    learners.setPrototypeDisplayValue("BR");
    learners.setToolTipText("Choose a learner and edit its options, or type your own class's name");
    typed = (JTextField) learners.getEditor().getEditorComponent();
    typed.getDocument().addDocumentListener(this);
    baseEditor.setClassType(Classifier.class);
    baseEditor.setValue(new J48());
    basePanel = new PropertyPanel(baseEditor);
    usesBase.setToolTipText("Use this Weka classifier in place of the learner's default base");
    usesBase.addItemListener(event -> refresh());
    add(learners);
    add(Widgets.row(usesBase, basePanel));
    add(hint);
    Widgets.titled("Learner", this);
    refresh();
  }

  /** Each line has a learner's text, its default base and a hint, between tabs. */
  void offer(List<String> lines) {
    String typedAlready = typed.getText();
    for (String line : lines) {
      String[] cells = line.split("\t", -1);
      defaultBases.put(nameIn(cells[0]), cells[1]);
      hints.put(nameIn(cells[0]), cells[2]);
      learners.addItem(cells[0]);
    }
    if (!typedAlready.isBlank()) {
      learners.setSelectedItem(typedAlready);
    }
  }

  boolean isEmpty() {
    return defaultBases.isEmpty();
  }

  String learner() {
    if (typed.getText().isBlank()) {
      throw new IllegalArgumentException("No learner is chosen. Choose one from the list.");
    }
    return typed.getText().strip();
  }

  /** For the result list. */
  String title() {
    if (base() == null) {
      return learner();
    }
    return learner() + " over " + baseEditor.getValue().getClass().getSimpleName();
  }

  /** Null leaves the learner's default. */
  String base() {
    if (usesBase.isEnabled() && usesBase.isSelected()) {
      return Utils.toCommandLine(baseEditor.getValue());
    }
    return null;
  }

  private void refresh() {
    String name = nameIn(typed.getText());
    // Null for a learner that is not listed. Python will say if that takes no base.
    String defaultBase = defaultBases.get(name);
    boolean namesBase = typed.getText().matches(".*\\s(base=|-W\\s).*");
    boolean takesBase = !namesBase && !"".equals(defaultBase);
    usesBase.setEnabled(takesBase);
    // A classifier on show would be taken for the one in use.
    basePanel.setVisible(takesBase && usesBase.isSelected());
    String text = hints.getOrDefault(name, "") + " " + USUAL_HINT;
    if (takesBase && defaultBase != null && !usesBase.isSelected()) {
      text = "The base is " + defaultBase + ". " + text.strip();
    }
    hint.setText(text.strip());
    hint.setToolTipText(text.strip());
  }

  private static String nameIn(String text) {
    return text.strip().split("\\s", 2)[0];
  }

  @Override
  public void insertUpdate(DocumentEvent event) {
    refresh();
  }

  @Override
  public void removeUpdate(DocumentEvent event) {
    refresh();
  }

  @Override
  public void changedUpdate(DocumentEvent event) {
    refresh();
  }
}
