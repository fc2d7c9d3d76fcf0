package weka.filters.unsupervised.instance;

import java.io.File;
import java.util.Enumeration;
import java.util.Optional;
import java.util.function.Consumer;
import mlstrat.SplitOptions;
import mlstrat.internal.ExplorerLog;
import mlstrat.internal.Flag;
import mlstrat.internal.Flags;
import mlstrat.internal.FoldAttribute;
import mlstrat.internal.LabelFinder;
import mlstrat.internal.LabelTips;
import mlstrat.internal.MekaRelation;
import mlstrat.internal.Parts;
import mlstrat.internal.Split;
import mlstrat.internal.Splitter;
import weka.core.Capabilities;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Option;
import weka.core.OptionMetadata;
import weka.core.Utils;
import weka.core.WeightedAttributesHandler;
import weka.core.WeightedInstancesHandler;
import weka.filters.Filter;
import weka.filters.UnsupervisedFilter;

/**
 * Outputs a stratified fold or percentage of multi-label data, or all rows numbered or ordered by
 * fold. Only the first batch is split; later ones pass through.
 *
 * <p>The dialog calls the setters on every keystroke, so they accept anything, and {@link
 * #setInputFormat} checks the settings.
 */
public class MultiLabelStratify extends Filter
    implements SplitOptions,
        LabelTips,
        UnsupervisedFilter,
        WeightedAttributesHandler,
        WeightedInstancesHandler {
  private static final long serialVersionUID = 1L;
  private static final String INVERT_TIP = "Whether to output all the other rows instead.";
  private static final String FOLDS_TIP = "The number of folds.";
  private static final String FOLD_TIP = "The fold to output, from 1.";
  private static final String PERCENTAGE_TIP =
      "The percentage of rows to output in place of a fold, or 0 to use folds.";
  private static final Flags FLAGS = new Flags(new MultiLabelStratify());

  private Splitter splitter = new Splitter();
  private int numFolds = 10;
  private int fold = 1;
  private double percentage;
  private boolean invertSelection;
  private boolean addFoldAttribute;
  private boolean orderByPart;
  private String labelIndices = "";
  private File labelsXml = new File("");

  /** The labels' indices in the current input format. */
  private int[] labels;

  /** Runs the filter from the command line. */
  public static void main(String[] arguments) {
    runFilter(new MultiLabelStratify(), arguments);
  }

  /** The description in the dialog. */
  public String globalInfo() {
    return "Outputs a fold or a percentage of multi-label data in which every label keeps its"
        + " share of positive rows. It can instead keep every row, and add its fold number"
        + " or order the rows by fold.\n\n"
        + "The labels are given by labelIndices, by a Mulan XML file, or by the -C in a MEKA"
        + " relation name. The class attribute plays no part. The split is made by the Python"
        + " package mlstrat-weka.";
  }

  @Override
  public Capabilities getCapabilities() {
    Capabilities capabilities = super.getCapabilities();
    capabilities.enable(Capabilities.Capability.NO_CLASS);
    return capabilities;
  }

  @Override
  public boolean setInputFormat(Instances header) throws Exception {
    int count = parts().count();
    if (percentage == 0 && (fold < 1 || fold > count)) {
      throw new IllegalArgumentException(
          "The fold must be from 1 to " + count + ", not " + fold + ".");
    }
    if ((addFoldAttribute || orderByPart) && invertSelection) {
      throw new IllegalArgumentException(
          "addFoldAttribute (-A) and orderByPart (-O) keep every row, so there is no selection to"
              + " invert (-V).");
    }
    labels = LabelFinder.inWeka(header, labelIndices, labelsXml);
    super.setInputFormat(header);
    setOutputFormat(withOutputAttributes(new Instances(header, 0)));
    return true;
  }

  /** Keeps the relation name. Weka would append to it, which breaks MEKA's {@code -C 6}. */
  @Override
  protected void setOutputFormat(Instances format) {
    super.setOutputFormat(format);
    if (format != null) {
      outputFormatPeek().setRelationName(new MekaRelation(format).name());
    }
  }

  @Override
  public boolean input(Instance instance) throws Exception {
    requireInputFormat();
    super.input(instance);
    if (isFirstBatchDone()) {
      withOutputAttributes(getInputFormat()).forEach(this::push);
      flushInput();
    }
    return isFirstBatchDone();
  }

  @Override
  public boolean batchFinished() throws Exception {
    requireInputFormat();
    Instances data = getInputFormat();
    if (!isFirstBatchDone() && !data.isEmpty()) {
      Optional<Consumer<String>> log = ExplorerLog.ofThisThread();
      Consumer<String> warn = log.orElse(Splitter.STANDARD_ERROR);
      new MekaRelation(data).question(labels, warn);
      Split split = splitter.split(data, labels, parts(), warn, () -> false);
      if (log.isPresent() || getDebug()) {
        warn.accept(split.report);
      }
      select(addFoldAttribute ? split.numbered() : split).forEach(this::push);
    }
    return super.batchFinished();
  }

  private void requireInputFormat() {
    if (getInputFormat() == null) {
      throw new IllegalStateException("No input instance format defined");
    }
  }

  private Instances select(Split split) {
    if (orderByPart) {
      return split.orderedByPart();
    } else if (addFoldAttribute) {
      return split.all();
    }
    int part = percentage == 0 ? fold - 1 : 0;
    return invertSelection ? split.outsidePart(part) : split.inPart(part);
  }

  /** For rows that are not split, so their fold is missing. */
  private Instances withOutputAttributes(Instances rows) {
    Instances rest = splitter.forLearning(rows);
    return addFoldAttribute ? FoldAttribute.added(rest, parts().count(), null) : rest;
  }

  private Parts parts() {
    Parts parts = percentage == 0 ? Parts.folds(numFolds) : Parts.percentage(percentage);
    // One part on its own mixes no roles. A fold's complement does, and so may numbered rows.
    boolean outputsOnePart = percentage != 0 || !invertSelection;
    if (outputsOnePart && !addFoldAttribute && !orderByPart) {
      return parts.withoutRoles();
    }
    return parts;
  }

  @Override
  public Enumeration<Option> listOptions() {
    return FLAGS.describe(super.listOptions());
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    FLAGS.parse(this, options);
    super.setOptions(options);
    Utils.checkForRemainingOptions(options);
  }

  @Override
  public String[] getOptions() {
    return FLAGS.format(this, super.getOptions());
  }

  @Override
  public Splitter splitter() {
    return splitter;
  }

  @Flag(value = "N", always = true)
  public int getNumFolds() {
    return numFolds;
  }

  @OptionMetadata(displayName = "numFolds", description = FOLDS_TIP, displayOrder = 3)
  public void setNumFolds(int value) {
    numFolds = value;
  }

  /** Help for the dialog. */
  public String numFoldsTipText() {
    return FOLDS_TIP;
  }

  @Flag(value = "F", always = true)
  public int getFold() {
    return fold;
  }

  @OptionMetadata(displayName = "fold", description = FOLD_TIP, displayOrder = 4)
  public void setFold(int value) {
    fold = value;
  }

  /** Help for the dialog. */
  public String foldTipText() {
    return FOLD_TIP;
  }

  @Flag("P")
  public double getPercentage() {
    return percentage;
  }

  @OptionMetadata(displayName = "percentage", description = PERCENTAGE_TIP, displayOrder = 5)
  public void setPercentage(double value) {
    percentage = value;
  }

  /** Help for the dialog. */
  public String percentageTipText() {
    return PERCENTAGE_TIP;
  }

  @Flag("V")
  public boolean getInvertSelection() {
    return invertSelection;
  }

  @OptionMetadata(displayName = "invertSelection", description = INVERT_TIP, displayOrder = 6)
  public void setInvertSelection(boolean value) {
    invertSelection = value;
  }

  /** Help for the dialog. */
  public String invertSelectionTipText() {
    return INVERT_TIP;
  }

  @Flag("A")
  public boolean getAddFoldAttribute() {
    return addFoldAttribute;
  }

  public void setAddFoldAttribute(boolean value) {
    addFoldAttribute = value;
  }

  /** Help for the dialog. */
  public String addFoldAttributeTipText() {
    return "Whether to keep every row and add its fold number, from 1. To use those folds, name"
        + " the attribute as foldAttribute.";
  }

  @Flag("O")
  public boolean getOrderByPart() {
    return orderByPart;
  }

  public void setOrderByPart(boolean value) {
    orderByPart = value;
  }

  /** Help for the dialog. */
  public String orderByPartTipText() {
    return "Whether to keep every row and put the folds one after another. MEKA's own"
        + " cross-validation then cuts these folds, if Randomize is off.";
  }

  @Flag("R")
  public String getLabelIndices() {
    return labelIndices;
  }

  @OptionMetadata(displayName = "labelIndices", description = INDICES_TIP, displayOrder = 1)
  public void setLabelIndices(String value) {
    labelIndices = value;
  }

  @Flag("X")
  public File getLabelsXml() {
    return labelsXml;
  }

  /** Sets the XML file. A folder means none, since the file chooser cannot be emptied. */
  @OptionMetadata(displayName = "labelsXml", description = XML_TIP, displayOrder = 2)
  public void setLabelsXml(File value) {
    labelsXml = value.isDirectory() ? new File("") : value;
  }

  @Override
  public String labelsXmlTipText() {
    return LabelTips.super.labelsXmlTipText() + " Choose a folder to clear it.";
  }

  @Flag(value = "S", always = true)
  public long getSeed() {
    return splitter.seed;
  }

  public void setSeed(long value) {
    splitter.seed = value;
  }
}
