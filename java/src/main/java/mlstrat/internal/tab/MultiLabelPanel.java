package mlstrat.internal.tab;

import static javax.swing.SwingUtilities.invokeLater;

import java.awt.BorderLayout;
import java.awt.Dimension;
import java.awt.GridLayout;
import java.awt.event.ComponentAdapter;
import java.awt.event.ComponentEvent;
import java.io.File;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.swing.JButton;
import javax.swing.JFileChooser;
import javax.swing.JLabel;
import javax.swing.JList;
import javax.swing.JPanel;
import javax.swing.JScrollPane;
import mlstrat.SplitException;
import mlstrat.internal.TabWorker;
import weka.core.Instances;
import weka.gui.Logger;
import weka.gui.SysErrLog;
import weka.gui.TaskLogger;
import weka.gui.explorer.Explorer;

/**
 * The Multi-label tab. It does one job at a time, on a thread of its own. Its fields belong to
 * Swing's thread, so a job gets copies and hands its results back.
 */
public final class MultiLabelPanel extends JPanel
    implements Explorer.ExplorerPanel, Explorer.LogHandler {
  private static final long serialVersionUID = 1L;
  private static final int INDENT = 12;
  private static final String SUPERVISED_FILTER =
      "The relation's name shows that a supervised filter has seen every row, so scores would be"
          + " too good. Undo it, and write top_features= or filter= in the learner's line, which"
          + " use only the training rows.";

  private final LearnerChooser learner = new LearnerChooser();
  private final TestOptions options = new TestOptions();
  private final Results results = new Results();
  private final JLabel labelNote = Widgets.note();
  private final JButton labelButton =
      Widgets.button("Labels...", "Choose the label attributes", this::chooseLabels);
  private final JButton measureButton =
      Widgets.button("Measures...", "Choose what is measured", options::chooseMeasures);
  private final JButton saveButton =
      Widgets.button(
          "Save folds...", "Write each fold's training and test file", this::chooseFolder);
  private final JButton startButton = Widgets.button("Start", "Evaluate the learner", this::start);
  private final JButton stopButton = Widgets.button("Stop", "End the running job", this::stop);

  private Explorer explorer;
  private Logger log = new SysErrLog();
  private Instances data;
  private Labels labels = Labels.NONE;

  /** Whether the data has changed since its labels were looked for. */
  private boolean isDataNew;

  /** Null while nothing runs. */
  private Thread job;

  private interface Work {
    void run() throws IOException, InterruptedException;
  }

  /** Starts no Python, since many who open the Explorer never turn to this tab. */
  public MultiLabelPanel() {
    super(new BorderLayout());
    JPanel top = new JPanel(new BorderLayout());
    top.add(Widgets.titled("Labels", Widgets.row(labelButton, labelNote)), BorderLayout.NORTH);
    top.add(learner, BorderLayout.CENTER);

    JPanel buttons = new JPanel(new GridLayout(0, 2, Widgets.GAP, Widgets.GAP));
    List.of(measureButton, saveButton, startButton, stopButton).forEach(buttons::add);
    JPanel controls = new JPanel(new BorderLayout());
    controls.add(options, BorderLayout.NORTH);
    controls.add(buttons, BorderLayout.CENTER);
    JPanel left = new JPanel(new BorderLayout());
    left.add(controls, BorderLayout.NORTH);
    left.add(Widgets.titled("Result list (right-click for options)", results.history));
    // A long name in the list must not widen the column.
    results.history.setPreferredSize(new Dimension(0, 0));

    add(top, BorderLayout.NORTH);
    add(left, BorderLayout.WEST);
    add(Widgets.titled("Output", new JScrollPane(results.output)), BorderLayout.CENTER);
    addComponentListener(
        new ComponentAdapter() {
          @Override
          public void componentShown(ComponentEvent event) {
            // The last attempt may have been stopped, or have failed for want of a Python.
            isDataNew |= data != null && learner.isEmpty();
            catchUp();
          }
        });
    refresh();
  }

  @Override
  public void setInstances(Instances instances) {
    data = instances;
    isDataNew = true;
    options.setHeader(data);
    if (!labels.areIn(data)) {
      labels = Labels.NONE;
    }
    refresh();
    catchUp();
  }

  /** Once the tab shows, asks Python for its learners and for the new data's labels. */
  private void catchUp() {
    if (!isDataNew || job != null || !isVisible()) {
      return;
    }
    isDataNew = false;
    boolean needsChoices = learner.isEmpty();
    boolean needsLabels = !labels.areChosen;
    Instances header = new Instances(data, 0);
    Optional<File> file = OpenedFile.of(explorer);
    launch(
        "Looking for the labels and learners...",
        null,
        () -> {
          if (needsChoices) {
            fetchChoices();
          }
          if (needsLabels) {
            Labels found = Labels.find(file, header, log::logMessage);
            invokeLater(() -> adopt(found));
          }
        });
  }

  private void fetchChoices() throws InterruptedException {
    List<String> learners = new ArrayList<>();
    List<String> measures = new ArrayList<>();
    TabWorker.run(
        Map.of("job", "choices"),
        (kind, text) -> {
          if (kind.equals("learner")) {
            learners.add(text);
          } else if (kind.equals("measure")) {
            measures.add(text);
          }
        });
    invokeLater(
        () -> {
          learner.offer(learners);
          options.offerMeasures(measures);
        });
  }

  /** Where none were found, as after a filter that may have moved them, the earlier ones stay. */
  private void adopt(Labels found) {
    if (found.areIn(data)) {
      labels = found;
    }
    refresh();
  }

  private void chooseLabels() {
    JList<String> list = Widgets.listOf(Labels.attributeNames(data), labels.names);
    int answer = Widgets.ask(this, "Labels", list, "OK", "From an XML file...", "Cancel");
    if (answer == 0) {
      adopt(Labels.chosen(list.getSelectedValuesList()));
    } else if (answer == 1) {
      JFileChooser chooser = fileChooser();
      if (chooser.showOpenDialog(this) == JFileChooser.APPROVE_OPTION) {
        File xml = chooser.getSelectedFile();
        Instances header = new Instances(data, 0);
        launch(
            "Reading the labels...",
            null,
            () -> {
              Labels read = Labels.inXml(xml, header);
              invokeLater(() -> adopt(read));
            });
      }
    }
  }

  private void start() {
    try {
      Map<String, Object> request = request("evaluate");
      request.put("learner", learner.learner());
      request.put("base", learner.base());
      // Python has a JVM of its own, which may take as much memory as this one.
      request.put("heap", (Runtime.getRuntime().maxMemory() >> 20) + "m");
      String scheme = line("Learner", learner.learner());
      if (learner.base() != null) {
        scheme += line("Base", learner.base());
      }
      submit(request, learner.title(), scheme);
    } catch (IllegalArgumentException e) {
      Widgets.showError(this, e.getMessage());
    }
  }

  private void chooseFolder() {
    JFileChooser chooser = fileChooser();
    chooser.setDialogTitle("Folder for the training and test files");
    chooser.setFileSelectionMode(JFileChooser.DIRECTORIES_ONLY);
    if (chooser.showSaveDialog(this) == JFileChooser.APPROVE_OPTION) {
      saveFolds(chooser.getSelectedFile());
    }
  }

  /** Starts to write the parts that Start would train and test on. */
  public void saveFolds(File folder) {
    try {
      Map<String, Object> request = request("save");
      request.put("folder", folder.getAbsolutePath());
      submit(request, "saved folds", "");
    } catch (IllegalArgumentException e) {
      Widgets.showError(this, e.getMessage());
    }
  }

  private JFileChooser fileChooser() {
    return new JFileChooser(OpenedFile.of(explorer).map(File::getParentFile).orElse(new File(".")));
  }

  private Map<String, Object> request(String kind) {
    if (data.relationName().contains("weka.filters.supervised.")) {
      throw new IllegalArgumentException(SUPERVISED_FILTER);
    }
    Map<String, Object> request = options.forPython();
    request.put("job", kind);
    request.put("labels", labels.forPython());
    if (options.group() != null && labels.names.contains(options.group())) {
      throw new IllegalArgumentException(
          "The group attribute '" + options.group() + "' is one of the labels. Choose another.");
    }
    return request;
  }

  /** Adds a result to the list, and has Python fill it. */
  private void submit(Map<String, Object> request, String title, String scheme) {
    Instances rows = new Instances(data);
    String heading =
        "=== Run information ===\n\n"
            + scheme
            + line("Relation", rows.relationName())
            + line("Instances", rows.numInstances())
            + line("Labels", labels)
            + line("Test mode", options.describe());
    String result = results.add(title, heading);
    log.logMessage("Started " + title);
    launch(
        "Handing the data to Python...",
        result,
        () -> {
          // Gathered, since the output would otherwise be laid out again for each of many labels.
          StringBuffer text = new StringBuffer();
          try (DataFile file = new DataFile(rows)) {
            file.write(rows);
            request.put("data", file.path.toString());
            TabWorker.run(request, (kind, said) -> hear(kind, said, text));
          } finally {
            invokeLater(() -> results.append(result, text.toString()));
          }
          log.logMessage("Finished " + title);
        });
  }

  private void hear(String kind, String said, StringBuffer text) {
    if (kind.equals("status")) {
      invokeLater(() -> log.statusMessage(said));
    } else if (kind.equals("warning")) {
      text.append(warning(said));
    } else {
      text.append(said).append('\n');
    }
  }

  private static String warning(String text) {
    return line("Warning", text.replaceAll("(.{70,}?) ", "$1\n" + " ".repeat(INDENT)));
  }

  private static String line(String title, Object value) {
    return String.format("%-" + INDENT + "s%s\n", title + ":", value);
  }

  /** The result, unless it is null, is told if the work stops or fails. */
  private void launch(String status, String result, Work work) {
    log.statusMessage(status);
    if (log instanceof TaskLogger) {
      ((TaskLogger) log).taskStarted();
    }
    job = new Thread(() -> attempt(work, result), "mlstrat tab");
    job.start();
    refresh();
  }

  private void attempt(Work work, String result) {
    try {
      work.run();
      invokeLater(() -> finish("OK"));
    } catch (InterruptedException | ClosedByInterruptException e) {
      invokeLater(() -> finishEarly(result, "Stopped."));
    } catch (IllegalArgumentException | SplitException e) {
      invokeLater(() -> fail(result, e.getMessage()));
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      invokeLater(() -> fail(result, e.toString()));
    }
  }

  private void fail(String result, String cause) {
    finishEarly(result, "Failed: " + cause);
    Widgets.showError(this, cause);
  }

  private void finishEarly(String result, String reason) {
    if (result != null) {
      results.append(result, "\n" + reason + "\n");
    }
    log.logMessage(reason);
    finish(reason.lines().findFirst().orElse(""));
  }

  private void finish(String status) {
    job = null;
    log.statusMessage(status);
    if (log instanceof TaskLogger) {
      ((TaskLogger) log).taskFinished();
    }
    refresh();
    catchUp();
  }

  private void stop() {
    if (job != null) {
      job.interrupt();
    }
  }

  /** Closing the Explorer ends the job, also where Weka's other windows stay open. */
  @Override
  public void removeNotify() {
    stop();
    super.removeNotify();
  }

  private void refresh() {
    boolean isReady = job == null && data != null;
    for (JButton button : List.of(labelButton, measureButton, saveButton, startButton)) {
      button.setEnabled(isReady);
    }
    stopButton.setEnabled(job != null);
    labelNote.setText(labels.toString());
  }

  @Override
  public void setExplorer(Explorer parent) {
    explorer = parent;
  }

  @Override
  public Explorer getExplorer() {
    return explorer;
  }

  @Override
  public void setLog(Logger newLog) {
    log = newLog;
  }

  @Override
  public String getTabTitle() {
    return "Multi-label";
  }

  @Override
  public String getTabTitleToolTip() {
    return "Evaluate the learners of Mulan and MEKA on stratified folds";
  }
}
