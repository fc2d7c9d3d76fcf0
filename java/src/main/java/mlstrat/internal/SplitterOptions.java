package mlstrat.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import weka.core.Option;
import weka.core.Utils;

/** The options and tip texts that the Weka filter and the MEKA evaluators have in common. */
public final class SplitterOptions {
  public static final String METHOD = "The stratification method.";
  public static final String SEED = "The random seed. It gives the same split here as in Python.";
  public static final String MISSING_AS_NEGATIVE =
      "Whether a missing label counts as negative. Otherwise it is an error.";
  public static final String PYTHON =
      "The Python that has mlstrat-weka. If empty: MLSTRAT_PYTHON, then the one that"
          + " 'mlstrat install-plugin' recorded, then the one on PATH.";
  public static final String TIME_LIMIT = "Seconds to wait for the split, or 0 for no limit.";

  private SplitterOptions() {}

  /** Describes the common options, followed by the given ones. */
  public static List<Option> describe(Option... more) {
    Splitter usual = new Splitter();
    String names = String.join("|", Methods.NAMES);
    List<Option> options = new ArrayList<>();
    options.add(option("M", names, METHOD, usual.method));
    options.add(option("S", "seed", SEED, usual.seed));
    options.add(flag("missing-negative", MISSING_AS_NEGATIVE));
    options.add(option("python", "path", PYTHON, "empty"));
    options.add(option("time-limit", "seconds", TIME_LIMIT, usual.timeLimit));
    options.addAll(List.of(more));
    return options;
  }

  /** Takes the common options out of the array. Those that are absent get their defaults. */
  public static Splitter parse(String[] options) throws Exception {
    Splitter splitter = new Splitter();
    splitter.method = take(options, "M", String::valueOf, splitter.method);
    splitter.seed = take(options, "S", Long::valueOf, splitter.seed);
    splitter.missingAsNegative = Utils.getFlag("missing-negative", options);
    splitter.python = Utils.getOption("python", options);
    splitter.timeLimit = take(options, "time-limit", Integer::valueOf, splitter.timeLimit);
    return splitter;
  }

  /** The common options as {@link #parse} takes them. */
  public static List<String> format(Splitter splitter) {
    List<String> options = new ArrayList<>();
    options.addAll(List.of("-M", splitter.method, "-S", Long.toString(splitter.seed)));
    addIf(options, splitter.missingAsNegative, "-missing-negative");
    addIf(options, !splitter.python.isEmpty(), "-python", splitter.python);
    addIf(
        options,
        splitter.timeLimit != new Splitter().timeLimit,
        "-time-limit",
        Integer.toString(splitter.timeLimit));
    return options;
  }

  /** Describes an option that takes a value. */
  public static Option option(String name, String value, String tip, Object usual) {
    String description = "\t" + tip + "\n\t(default: " + usual + ")";
    return new Option(description, name, 1, "-" + name + " <" + value + ">");
  }

  /** Describes an option that takes none. */
  public static Option flag(String name, String tip) {
    return new Option("\t" + tip, name, 0, "-" + name);
  }

  /** Takes one option out of the array. */
  public static <T> T take(String[] options, String name, Function<String, T> read, T usual)
      throws Exception {
    String text = Utils.getOption(name, options);
    try {
      return text.isEmpty() ? usual : read.apply(text);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException("'" + text + "' is not a valid number for -" + name, e);
    }
  }

  /** Appends the words if the condition holds. */
  public static void addIf(List<String> options, boolean condition, String... words) {
    if (condition) {
      options.addAll(List.of(words));
    }
  }
}
