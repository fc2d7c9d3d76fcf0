package mlstrat.internal;

import java.lang.reflect.Field;
import java.util.Optional;
import java.util.function.Consumer;
import meka.gui.explorer.AbstractThreadedExplorerTab;
import weka.gui.Logger;

/**
 * The log of the Explorer that is applying a filter. Neither Weka's nor MEKA's hands it to the
 * filter, but each applies it on a thread that knows its panel.
 */
public final class ExplorerLog {
  private ExplorerLog() {}

  /** Empty outside an Explorer. Threads are known by name, so that no GUI class is loaded. */
  public static Optional<Consumer<String>> ofThisThread() {
    Thread thread = Thread.currentThread();
    String kind = thread.getClass().getName();
    if (kind.startsWith("meka.gui.explorer.AbstractThreadedExplorerTab$")) {
      return Optional.of(Meka.logOf(thread));
    }
    if (kind.startsWith("weka.gui.explorer.PreprocessPanel$")) {
      try {
        Field panel = thread.getClass().getDeclaredField("this$0");
        Field log = panel.getType().getDeclaredField("m_Log");
        Field.setAccessible(new Field[] {panel, log}, true);
        return Optional.of(((Logger) log.get(panel.get(thread)))::logMessage);
      } catch (ReflectiveOperationException e) {
        // A later Weka may have other fields. The report is then lost, but not the split.
      }
    }
    return Optional.empty();
  }

  /** A class of its own, since Weka has no MEKA. */
  private static final class Meka {
    static Consumer<String> logOf(Object thread) {
      return ((AbstractThreadedExplorerTab.WorkerThread) thread).getOwner()::log;
    }
  }
}
