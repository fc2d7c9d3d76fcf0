package mlstrat.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import mlstrat.SplitException;

/** What the worker printed: a whole, valid split, or a refusal. Anything else throws. */
final class Reply {
  static final String PROTOCOL = "2";
  private static final String GREETING = "mlstrat-worker";

  final List<String> warnings = new ArrayList<>();
  final List<String> report = new ArrayList<>();
  int[] assignment;
  String refusal;

  Reply(List<String> lines, int rows, Parts parts, WorkerProcess worker)
      throws InterruptedException {
    requireGreeting(lines.get(0), worker);
    for (String line : lines.subList(1, lines.size())) {
      String text = line.substring(line.indexOf(' ') + 1);
      if (line.startsWith("refused: ")) {
        refusal = text;
        return;
      } else if (line.startsWith("warning: ")) {
        warnings.add(line);
      } else if (line.startsWith("report: ")) {
        report.add(text);
      } else if (line.startsWith("parts: ")) {
        assignment = numbers(text);
      } else {
        throw worker.junk(excerpt(line) + " within its answer");
      }
    }
    if (assignment.length != rows || !fills(parts)) {
      throw worker.junk("no split of " + rows + " rows into " + parts.count() + " parts");
    }
  }

  /** Whether a reply goes on after these lines. It ends at its answer, or at what is no reply. */
  static boolean continues(List<String> lines) {
    String last = lines.get(lines.size() - 1);
    if (lines.size() == 1) {
      return isGreeting(last);
    }
    return last.startsWith("warning: ") || last.startsWith("report: ");
  }

  static boolean isGreeting(String line) {
    return line.matches(GREETING + " " + PROTOCOL + " \\S+");
  }

  static void requireGreeting(String line, WorkerProcess worker) throws InterruptedException {
    String[] greeting = line.split(" ");
    if (greeting.length != 3 || !greeting[0].equals(GREETING)) {
      throw worker.junk(excerpt(line) + " in place of an answer");
    }
    if (!greeting[1].equals(PROTOCOL)) {
      throw mismatch(worker.python, greeting[2], greeting[1]);
    }
  }

  static SplitException mismatch(Python python, String version, String protocol) {
    return new SplitException(
        String.format(
            "The versions do not match: %s has mlstrat-weka %s with protocol %s, and this jar has"
                + " protocol %s.%nUpgrade the older one. For the jar, run 'mlstrat install-plugin'"
                + " with that Python and restart, or use the jars from its 'mlstrat classpath'.",
            python, version, protocol, PROTOCOL),
        null);
  }

  private static int[] numbers(String text) {
    try {
      return Arrays.stream(text.split(" ")).mapToInt(Integer::parseInt).toArray();
    } catch (NumberFormatException e) {
      return new int[0];
    }
  }

  private boolean fills(Parts parts) {
    return Arrays.stream(assignment).allMatch(part -> part >= 0 && part < parts.count())
        && Arrays.stream(assignment).distinct().count() == parts.count();
  }

  static String excerpt(String text) {
    return Json.quote(text.substring(0, Math.min(text.length(), 100)));
  }
}
