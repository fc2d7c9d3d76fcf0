package mlstrat;

import java.io.File;
import java.util.Objects;
import javax.swing.JFileChooser;
import mlstrat.internal.Flag;
import mlstrat.internal.Methods;
import mlstrat.internal.Splitter;
import weka.core.SelectedTag;
import weka.gui.FilePropertyMetadata;
import weka.knowledgeflow.steps.NotPersistable;

/**
 * The options that every component has. A property written here is in each dialog, on each command
 * line and in the Mulan API. Its tip text says what it means.
 *
 * <p>The dialogs call the setters on every keystroke, so values are checked when a split is made.
 */
public interface SplitOptions {
  /** Where the values are kept. This is not public API. */
  Splitter splitter();

  @Flag(value = "M", always = true)
  @NotPersistable
  default SelectedTag getMethod() {
    return Methods.select(splitter().method);
  }

  default void setMethod(SelectedTag value) {
    splitter().method = value.getSelectedTag().getReadable();
  }

  /** Help for the dialog. */
  default String methodTipText() {
    return "The stratification method: " + String.join(", ", Methods.NAMES) + ".";
  }

  /** Help for the dialog. The seed's type differs, so each component has its own property. */
  default String seedTipText() {
    return "The random seed. It gives the same split here as in Python.";
  }

  @Flag("effort")
  default double getEffort() {
    return (double) splitter().options.getOrDefault("effort", 1.0);
  }

  /** Sets Python's option {@code effort}. */
  default void setEffort(double value) {
    splitter().options.put("effort", value);
  }

  /** Help for the dialog. */
  default String effortTipText() {
    return "Scales the work that the optimized method may spend on its search.";
  }

  @Flag("cover")
  default boolean getCover() {
    return (boolean) splitter().options.getOrDefault("cover", false);
  }

  /** Sets Python's option {@code cover}. */
  default void setCover(boolean value) {
    splitter().options.put("cover", value);
  }

  /** Help for the dialog. */
  default String coverTipText() {
    return "Whether every part first gets one positive of each label that has enough rows.";
  }

  @Flag("pairs")
  default boolean getPairs() {
    return (boolean) splitter().options.getOrDefault("pairs", false);
  }

  /** Sets Python's option {@code pairs}. */
  default void setPairs(boolean value) {
    splitter().options.put("pairs", value);
  }

  /** Help for the dialog. */
  default String pairsTipText() {
    return "Whether pairs of labels are balanced too, after single labels.";
  }

  @Flag("equal-chance")
  default boolean getEqualChance() {
    return (boolean) splitter().options.getOrDefault("equal_chance", false);
  }

  /** Sets Python's option {@code equal_chance}. */
  default void setEqualChance(boolean value) {
    splitter().options.put("equal_chance", value);
  }

  /** Help for the dialog. */
  default String equalChanceTipText() {
    return "Whether every row or group lands in each part with exactly that part's probability,"
        + " even at a cost in balance.";
  }

  @Flag("counts")
  default boolean getCounts() {
    return (boolean) splitter().options.getOrDefault("counts", false);
  }

  /** Sets Python's option {@code counts}. */
  default void setCounts(boolean value) {
    splitter().options.put("counts", value);
  }

  /** Help for the dialog. */
  default String countsTipText() {
    return "Whether the labels hold whole counts, such as boxes per class, whose totals are shared"
        + " out.";
  }

  @Flag("groups")
  default String getGroupAttribute() {
    return splitter().attributes.group;
  }

  default void setGroupAttribute(String value) {
    splitter().attributes.group = value;
  }

  /** Help for the dialog. */
  default String groupAttributeTipText() {
    return "The name of an attribute, such as a patient's number, whose equal rows stay in one"
        + " part.";
  }

  @Flag("fixed")
  default String getFixedAttribute() {
    return splitter().attributes.fixed;
  }

  default void setFixedAttribute(String value) {
    splitter().attributes.fixed = value;
  }

  /** Help for the dialog. */
  default String fixedAttributeTipText() {
    return "The name of an attribute with the part of each row that is placed already. It is"
        + " missing in the other rows. It counts from 0, unless it is a fold attribute that the"
        + " filter added.";
  }

  @Flag("balance")
  default String getBalanceAttributes() {
    return splitter().attributes.balance;
  }

  default void setBalanceAttributes(String value) {
    splitter().attributes.balance = value;
  }

  /** Help for the dialog. */
  default String balanceAttributesTipText() {
    return "The names of further attributes to balance after the labels, with commas between.";
  }

  @Flag("fold-attribute")
  default String getFoldAttribute() {
    return splitter().attributes.fold;
  }

  default void setFoldAttribute(String value) {
    splitter().attributes.fold = value;
  }

  /** Help for the dialog. */
  default String foldAttributeTipText() {
    return "The name of an attribute that holds a split made elsewhere, which then needs no"
        + " Python.";
  }

  @Flag("assignment")
  @FilePropertyMetadata(fileChooserDialogType = JFileChooser.OPEN_DIALOG, directoriesOnly = false)
  default File getAssignmentFile() {
    return splitter().assignmentFile;
  }

  default void setAssignmentFile(File value) {
    splitter().assignmentFile = value;
  }

  /** Help for the dialog. */
  default String assignmentFileTipText() {
    return "The assignment file of a split made elsewhere, which then needs no Python.";
  }

  @Flag("keep-attributes")
  default boolean getKeepAttributes() {
    return splitter().attributes.keep;
  }

  default void setKeepAttributes(boolean value) {
    splitter().attributes.keep = value;
  }

  /** Help for the dialog. */
  default String keepAttributesTipText() {
    return "Whether the group, fixed and fold attributes stay in the data, where a learner would"
        + " train on them.";
  }

  @Flag("missing-unknown")
  default boolean getMissingAsUnknown() {
    return splitter().missingAsUnknown;
  }

  default void setMissingAsUnknown(boolean value) {
    splitter().missingAsUnknown = value;
  }

  /** Help for the dialog. */
  default String missingAsUnknownTipText() {
    return "Whether a missing label was not measured, so that positives and known negatives are"
        + " both balanced.";
  }

  @Flag("missing-negative")
  default boolean getMissingAsNegative() {
    return splitter().missingAsNegative;
  }

  default void setMissingAsNegative(boolean value) {
    splitter().missingAsNegative = value;
  }

  /** Help for the dialog. */
  default String missingAsNegativeTipText() {
    return "Whether a missing label counts as negative. By default it is an error.";
  }

  @Flag("python")
  default String getPython() {
    return splitter().python;
  }

  default void setPython(String value) {
    splitter().python = Objects.requireNonNull(value, "python");
  }

  /** Help for the dialog. */
  default String pythonTipText() {
    return "The Python that has mlstrat-weka. If empty: MLSTRAT_PYTHON, then the one that"
        + " 'mlstrat install-plugin' recorded, then the one on PATH.";
  }

  @Flag("time-limit")
  default int getTimeLimit() {
    return splitter().timeLimit;
  }

  default void setTimeLimit(int value) {
    splitter().timeLimit = value;
  }

  /** Help for the dialog. */
  default String timeLimitTipText() {
    return "Seconds to wait for the split, or 0 for no limit.";
  }
}
