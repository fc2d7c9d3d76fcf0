package mlstrat.internal;

import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import weka.core.WekaPackageManager;

/**
 * Runs one job of the Multi-label tab in a Python of its own, which ends with the job. The protocol
 * is described in {@code mlstrat_weka/plugin/tab.py}.
 */
public final class TabWorker {
  private static final String PROGRAM = "from mlstrat_weka.plugin.tab import serve; serve()";
  private static final String SEPARATOR = ": ";
  private static final String DONE = "done" + SEPARATOR;
  private static final String REFUSED = "refused" + SEPARATOR;

  private TabWorker() {}

  /** Tells the listener each line's kind and text as it comes. An interrupt ends the job. */
  public static void run(Map<String, Object> request, BiConsumer<String, String> listener)
      throws InterruptedException {
    WorkerProcess worker = new WorkerProcess(Python.find(""), PROGRAM, environment());
    try {
      List<String> lines =
          worker.exchange(Json.of(request), soFar -> passOn(soFar, listener), 0, () -> false);
      Reply.requireGreeting(lines.get(0), worker);
      String last = lines.get(lines.size() - 1);
      if (last.startsWith(REFUSED)) {
        throw new IllegalArgumentException(last.substring(REFUSED.length()));
      }
      if (!last.startsWith(DONE)) {
        throw worker.junk(Reply.excerpt(last) + " within its answer");
      }
    } finally {
      worker.close();
    }
  }

  /** Hands the newest line to the listener, and returns whether the reply goes on. */
  private static boolean passOn(List<String> lines, BiConsumer<String, String> listener) {
    String last = lines.get(lines.size() - 1);
    if (lines.size() == 1) {
      return Reply.isGreeting(last);
    }
    String[] kindAndText = last.split(SEPARATOR, 2);
    if (kindAndText.length < 2 || last.startsWith(DONE) || last.startsWith(REFUSED)) {
      return false;
    }
    listener.accept(kindAndText[0], kindAndText[1]);
    return true;
  }

  /** Lets Python's JVM see the classes that this one offers: its class path and its packages. */
  private static Map<String, String> environment() {
    String classPath = System.getProperty("java.class.path");
    // 'java -jar weka.jar' ignores CLASSPATH, though the user's own learners may be named there.
    String inherited = System.getenv().getOrDefault("CLASSPATH", "");
    if (!inherited.isEmpty()) {
      classPath += File.pathSeparator + inherited;
    }
    String home = WekaPackageManager.WEKA_HOME.getAbsolutePath();
    return Map.of("CLASSPATH", classPath, "WEKA_HOME", home);
  }
}
