package mlstrat.internal;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import mlstrat.SplitException;

/** Reads what the worker printed, and accepts nothing but a whole, valid split. */
final class Reply {
  static final String PROTOCOL = "2";
  private static final String GREETING = "mlstrat-worker";

  private Reply() {}

  static int[] read(
      String reply, int rows, Parts parts, WorkerProcess worker, Consumer<String> warn)
      throws InterruptedException {
    List<String> lines = reply.lines().collect(Collectors.toList());
    String[] greeting = lines.isEmpty() ? new String[0] : lines.get(0).split(" ");
    if (greeting.length != 3 || !greeting[0].equals(GREETING)) {
      throw worker.junk(excerpt(reply) + " in place of an answer");
    }
    if (!greeting[1].equals(PROTOCOL)) {
      throw new SplitException(
          String.format(
              "The versions do not match: %s has mlstrat-weka %s with protocol %s, and this jar"
                  + " has protocol %s.%nRun 'mlstrat install-plugin' again with that Python and"
                  + " restart, or use the jars from its 'mlstrat classpath'.",
              worker.python, greeting[2], greeting[1], PROTOCOL),
          null);
    }
    int[] assignment = null;
    for (String line : lines.subList(1, lines.size())) {
      if (line.startsWith("refused: ")) {
        throw new IllegalArgumentException(line.substring("refused: ".length()));
      } else if (line.startsWith("warning: ")) {
        warn.accept(line);
      } else if (line.startsWith("parts: ") && assignment == null) {
        assignment = numbers(line.substring("parts: ".length()));
      } else {
        throw worker.junk(excerpt(line) + " within its answer");
      }
    }
    if (assignment == null || assignment.length != rows || !fills(assignment, parts)) {
      throw worker.junk("no split of " + rows + " rows into " + parts.count() + " parts");
    }
    return assignment;
  }

  private static int[] numbers(String text) {
    try {
      return Arrays.stream(text.split(" ")).mapToInt(Integer::parseInt).toArray();
    } catch (NumberFormatException e) {
      return new int[0];
    }
  }

  private static boolean fills(int[] assignment, Parts parts) {
    return Arrays.stream(assignment).allMatch(part -> part >= 0 && part < parts.count())
        && Arrays.stream(assignment).distinct().count() == parts.count();
  }

  private static String excerpt(String text) {
    return text.isEmpty() ? "nothing" : Json.quote(text.substring(0, Math.min(text.length(), 100)));
  }
}
