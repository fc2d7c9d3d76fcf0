package meka.gui.explorer.classify;

import java.awt.GraphicsEnvironment;
import java.awt.event.ActionListener;
import javax.swing.JMenuItem;
import javax.swing.JOptionPane;
import javax.swing.SwingUtilities;
import meka.classifiers.multilabel.MultiLabelClassifier;
import meka.core.Result;
import meka.experiment.evaluators.AbstractStratifiedEvaluator;
import meka.gui.explorer.ClassifyTab;
import meka.gui.goe.GenericObjectEditor;
import meka.gui.goe.GenericObjectEditorDialog;
import mlstrat.internal.LabelFinder;
import mlstrat.internal.Parts;
import mlstrat.internal.Split;
import weka.classifiers.AbstractClassifier;
import weka.core.Instances;
import weka.core.Utils;

/**
 * An item of the Explorer's Classify menu. It asks for an evaluator's settings, tests the tab's
 * classifier on that evaluator's split, and adds the result to the tab's history.
 */
abstract class AbstractStratifiedMenuItem<E extends AbstractStratifiedEvaluator>
    extends AbstractClassifyTabMenuItem {
  /** What was last accepted in the dialog. */
  private E settings;

  abstract E newSettings();

  abstract Parts parts(E settings);

  abstract Result test(MultiLabelClassifier classifier, Split split, E settings) throws Exception;

  @Override
  public String getGroup() {
    return "Stratified";
  }

  @Override
  public String getIcon() {
    return "start.gif";
  }

  @Override
  public void update(ClassifyTab tab, JMenuItem item) {
    item.setEnabled(tab.hasData() && !tab.isRunning());
  }

  @Override
  public ActionListener getActionListener(ClassifyTab tab) {
    return event -> {
      if (askForSettings(tab)) {
        start(tab, settings);
      }
    };
  }

  @SuppressWarnings("unchecked")
  private boolean askForSettings(ClassifyTab tab) {
    if (settings == null) {
      settings = newSettings();
      settings.setThreshold(tab.getTOP());
      settings.setVerbosity(tab.getVOP());
    }
    GenericObjectEditor editor = new GenericObjectEditor(false);
    editor.setClassType(settings.getClass());
    editor.setValue(settings);
    GenericObjectEditorDialog dialog = GenericObjectEditorDialog.createDialog(tab, editor);
    dialog.setTitle(getName().replace("...", ""));
    int room = GraphicsEnvironment.getLocalGraphicsEnvironment().getMaximumWindowBounds().height;
    dialog.setSize(dialog.getWidth(), Math.min(dialog.getHeight(), room));
    dialog.setLocationRelativeTo(tab);
    dialog.setVisible(true);
    dialog.dispose();
    settings = (E) dialog.getCurrent();
    return dialog.getResult() == GenericObjectEditorDialog.APPROVE_OPTION;
  }

  private void start(ClassifyTab tab, E chosen) {
    tab.start(
        () -> {
          tab.startBusy(getName());
          try {
            run(tab, chosen);
            tab.finishBusy();
          } catch (Exception e) {
            if (e instanceof InterruptedException || Thread.interrupted()) {
              tab.finishBusy("Stopped.");
              return;
            }
            tab.handleException("Evaluation failed:", e);
            tab.finishBusy("Evaluation failed.");
            // Some messages are too long for a line, and this dialog does not wrap them.
            String text = e.toString().replaceAll("(.{70,}?) ", "$1\n");
            SwingUtilities.invokeLater(
                () -> JOptionPane.showMessageDialog(tab, text, "Error", JOptionPane.ERROR_MESSAGE));
          }
        });
  }

  /** Does what OK starts, on this thread. */
  public final void run(ClassifyTab tab, E chosen) throws Exception {
    Instances data = tab.getData();
    var classifier = (MultiLabelClassifier) AbstractClassifier.makeCopy(tab.getClassifier());
    tab.log(Utils.toCommandLine(classifier));
    tab.log("Dataset: " + data.relationName());
    Split split =
        chosen
            .splitter()
            .split(data, LabelFinder.inMeka(data), parts(chosen), tab::log, () -> false);
    tab.log(split.report);
    Result result = test(classifier, split, chosen);
    result.setInfo("Split", Utils.toCommandLine(chosen).replaceFirst("[a-z.]+", ""));
    Instances header = chosen.splitter().forLearning(new Instances(data, 0));
    String name = classifier.getClass().getName().replace("meka.classifiers.", "");
    tab.addResultToHistory(result, new Object[] {classifier, header}, name + " (stratified)");
  }
}
