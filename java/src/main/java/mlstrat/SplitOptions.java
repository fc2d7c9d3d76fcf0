package mlstrat;

import java.util.Objects;
import mlstrat.internal.Flag;
import mlstrat.internal.Methods;
import mlstrat.internal.Splitter;
import weka.core.SelectedTag;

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

  @Flag("missing-negative")
  default boolean getMissingAsNegative() {
    return splitter().missingAsNegative;
  }

  default void setMissingAsNegative(boolean value) {
    splitter().missingAsNegative = value;
  }

  /** Help for the dialog. */
  default String missingAsNegativeTipText() {
    return "Whether a missing label counts as negative. Otherwise it is an error.";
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
