package weka.knowledgeflow.steps;

import static weka.knowledgeflow.StepManager.CON_DATASET;
import static weka.knowledgeflow.StepManager.CON_TESTSET;
import static weka.knowledgeflow.StepManager.CON_TRAININGSET;

import java.io.File;
import java.util.List;
import javax.swing.JFileChooser;
import mlstrat.SplitOptions;
import mlstrat.internal.LabelFinder;
import mlstrat.internal.LabelTips;
import mlstrat.internal.MekaRelation;
import mlstrat.internal.Parts;
import mlstrat.internal.Split;
import mlstrat.internal.Splitter;
import weka.core.Instances;
import weka.core.OptionMetadata;
import weka.core.SerializedObject;
import weka.core.WekaException;
import weka.gui.FilePropertyMetadata;
import weka.gui.ProgrammaticProperty;
import weka.knowledgeflow.Data;
import weka.knowledgeflow.StepManager;

/**
 * A Knowledge Flow step that outputs a stratified training and test set for every fold. As in
 * {@link CrossValidationFoldMaker}, its numbers are texts, so that they can be variables.
 */
@KFStep(
    name = "MultiLabelFoldMaker",
    category = "Evaluation",
    toolTipText = "Makes cross-validation folds in which every label keeps its share of rows",
    iconPath = "weka/gui/knowledgeflow/icons/CrossValidationFoldMaker.gif")
public class MultiLabelFoldMaker extends BaseStep implements SplitOptions, LabelTips {
  private static final long serialVersionUID = 1L;
  private static final String FOLDS_TIP = "The number of folds.";
  private static final List<String> INPUTS = List.of(CON_DATASET, CON_TRAININGSET, CON_TESTSET);
  private static final List<String> OUTPUTS = List.of(CON_TRAININGSET, CON_TESTSET);

  private final Splitter splitter = new Splitter();
  private String numFolds = "10";
  private String seed = "0";
  private String labelIndices = "";
  private File labelsXml = new File("");

  @Override
  public void stepInit() {}

  @Override
  public void processIncoming(Data incoming) throws WekaException {
    StepManager manager = getStepManager();
    manager.processing();
    Instances data = incoming.getPrimaryPayload();
    try {
      final Parts folds = Parts.folds(Math.toIntExact(number("numFolds", numFolds)));
      int[] labels =
          LabelFinder.inWeka(data, environmentSubstitute(labelIndices), substitute(labelsXml));
      new MekaRelation(data).question(labels, manager::logWarning);
      Splitter now = splitterWithFile();
      now.seed = number("seed", seed);
      Split split = now.split(data, labels, folds, manager::logWarning, this::isStopRequested);
      manager.logBasic(split.report);
      for (int fold = 0; fold < folds.count() && !isStopRequested(); fold++) {
        manager.outputData(
            output(CON_TRAININGSET, split.outsidePart(fold), fold, folds),
            output(CON_TESTSET, split.inPart(fold), fold, folds));
      }
      manager.finished();
    } catch (InterruptedException e) {
      manager.interrupted();
    } catch (Exception e) {
      throw new WekaException(e.getMessage(), e);
    }
  }

  /** A copy, so that the saved flow keeps its variables. */
  private Splitter splitterWithFile() throws WekaException {
    try {
      Splitter copy = (Splitter) new SerializedObject(splitter).getObject();
      copy.assignmentFile = substitute(splitter.assignmentFile);
      return copy;
    } catch (Exception e) {
      throw new WekaException(e);
    }
  }

  private File substitute(File file) {
    return new File(environmentSubstitute(file.getPath()));
  }

  private long number(String property, String text) {
    try {
      return Long.parseLong(environmentSubstitute(text).strip());
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException("'" + text + "' is not a valid number for " + property, e);
    }
  }

  private static Data output(String connection, Instances rows, int fold, Parts folds) {
    rows.setRelationName(new MekaRelation(rows).name());
    Data output = new Data(connection, rows);
    output.setPayloadElement(StepManager.CON_AUX_DATA_SET_NUM, fold + 1);
    output.setPayloadElement(StepManager.CON_AUX_DATA_MAX_SET_NUM, folds.count());
    return output;
  }

  @Override
  public List<String> getIncomingConnectionTypes() {
    return getStepManager().numIncomingConnections() == 0 ? INPUTS : List.of();
  }

  @Override
  public List<String> getOutgoingConnectionTypes() {
    return getStepManager().numIncomingConnections() == 0 ? List.of() : OUTPUTS;
  }

  @Override
  public Instances outputStructureForConnectionType(String connection) throws WekaException {
    for (String input : OUTPUTS.contains(connection) ? INPUTS : List.<String>of()) {
      Instances header = getStepManager().getIncomingStructureForConnectionType(input);
      if (header != null) {
        return splitterWithFile().forLearning(header);
      }
    }
    return null;
  }

  @Override
  public Splitter splitter() {
    return splitter;
  }

  /** A saved flow cannot hold the drop-down's choice, so it holds this. */
  @ProgrammaticProperty
  public String getMethodName() {
    return splitter.method;
  }

  public void setMethodName(String value) {
    splitter.method = value;
  }

  public String getNumFolds() {
    return numFolds;
  }

  @OptionMetadata(displayName = "numFolds", description = FOLDS_TIP, displayOrder = 3)
  public void setNumFolds(String value) {
    numFolds = value;
  }

  /** Help for the dialog. */
  public String numFoldsTipText() {
    return FOLDS_TIP;
  }

  public String getSeed() {
    return seed;
  }

  public void setSeed(String value) {
    seed = value;
  }

  public String getLabelIndices() {
    return labelIndices;
  }

  @OptionMetadata(displayName = "labelIndices", description = INDICES_TIP, displayOrder = 1)
  public void setLabelIndices(String value) {
    labelIndices = value;
  }

  @FilePropertyMetadata(fileChooserDialogType = JFileChooser.OPEN_DIALOG, directoriesOnly = false)
  public File getLabelsXml() {
    return labelsXml;
  }

  @OptionMetadata(displayName = "labelsXml", description = XML_TIP, displayOrder = 2)
  public void setLabelsXml(File value) {
    labelsXml = value;
  }
}
