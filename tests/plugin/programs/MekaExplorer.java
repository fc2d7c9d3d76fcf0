import java.awt.Component;
import java.awt.Container;
import java.io.File;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import javax.swing.JMenuItem;
import javax.swing.JTextArea;
import javax.swing.SwingUtilities;
import meka.experiment.evaluators.StratifiedCrossValidation;
import meka.experiment.evaluators.StratifiedPercentageSplit;
import meka.gui.core.ResultHistoryList;
import meka.gui.explorer.ClassifyTab;
import meka.gui.explorer.Explorer;
import meka.gui.explorer.LogTab;
import meka.gui.explorer.classify.RunStratifiedCrossValidation;
import meka.gui.explorer.classify.RunStratifiedPercentageSplit;
import weka.core.Instances;
import weka.core.Utils;
import weka.core.converters.ArffLoader;
import weka.filters.Filter;
import weka.filters.unsupervised.instance.MultiLabelStratify;

/** Runs both of our items of MEKA's Classify menu, then the filter, and prints what is shown. */
public class MekaExplorer {
  /** Takes an ARFF file and the options that all three share. */
  public static void main(String[] arguments) throws Exception {
    // Swing's thread would otherwise keep the JVM alive after a failure.
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> {
          failure.printStackTrace();
          Runtime.getRuntime().halt(1);
        });
    Discover.main(new String[] {"meka"});
    Explorer explorer = new Explorer();
    explorer.getMenuBar();
    explorer.open(new File(arguments[0]), new ArffLoader());
    ClassifyTab tab = within(explorer, ClassifyTab.class).findAny().get();
    await(tab::hasData);
    Stream.of(tab.getMenu().getMenuComponents())
        .filter(JMenuItem.class::isInstance)
        .forEach(item -> System.out.println("menu: " + ((JMenuItem) item).getText()));

    StratifiedCrossValidation folds = new StratifiedCrossValidation();
    folds.setOptions(Utils.splitOptions(arguments[1] + " -F 4"));
    new RunStratifiedCrossValidation().run(tab, folds);
    StratifiedPercentageSplit percentage = new StratifiedPercentageSplit();
    percentage.setOptions(Utils.splitOptions(arguments[1] + " -P 80"));
    new RunStratifiedPercentageSplit().run(tab, percentage);
    SwingUtilities.invokeAndWait(() -> {});
    ResultHistoryList history = within(tab, ResultHistoryList.class).findAny().get();
    for (int entry = 0; entry < history.getModel().getSize(); entry++) {
      System.out.println("history: " + history.getSuffixAt(entry));
      System.out.println(history.getResultAt(entry));
    }

    MultiLabelStratify filter = new MultiLabelStratify();
    filter.setOptions(Utils.splitOptions(arguments[1] + " -N 3"));
    filter.setInputFormat(tab.getData());
    Instances data = tab.getData();
    tab.start(new FutureTask<>(() -> Filter.useFilter(data, filter)));
    await(() -> !tab.isRunning());
    LogTab log = within(explorer, LogTab.class).findAny().get();
    within(log, JTextArea.class).forEach(text -> System.out.println(text.getText()));
    System.exit(0);
  }

  private static <T> Stream<T> within(Component root, Class<T> type) {
    Stream<T> self = type.isInstance(root) ? Stream.of(type.cast(root)) : Stream.empty();
    Component[] children = ((Container) root).getComponents();
    return Stream.concat(self, Stream.of(children).flatMap(child -> within(child, type)));
  }

  private static void await(BooleanSupplier condition) throws InterruptedException {
    for (int tries = 0; !condition.getAsBoolean(); tries++) {
      if (tries == 12_000) {
        System.exit(1);
      }
      Thread.sleep(10);
    }
  }
}
