import java.awt.Component;
import java.awt.Container;
import java.awt.HeadlessException;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.function.Predicate;
import javax.swing.AbstractButton;
import javax.swing.JComboBox;
import javax.swing.SwingUtilities;
import javax.swing.text.JTextComponent;
import weka.classifiers.rules.ZeroR;
import weka.core.Instances;
import weka.core.WekaPackageClassLoaderManager;
import weka.core.converters.ConverterUtils.DataSource;
import weka.gui.GenericObjectEditor;
import weka.gui.explorer.Explorer;
import weka.gui.explorer.ExplorerDefaults;

/**
 * Works the installed package's Multi-label tab with no display, and writes what the tab shows
 * after each step to a file of that step's name.
 */
public class ExplorerTab {
  private static final Path HANGING = Path.of("hanging");
  private static volatile int dialogs;
  private static Container tab;

  /** A base that only Weka's class path has, and that never finishes. */
  public static class Hanging extends ZeroR {
    @Override
    public void buildClassifier(Instances data) throws Exception {
      Files.writeString(HANGING, "");
      Thread.sleep(Long.MAX_VALUE);
    }
  }

  /** Takes an ARFF file that has the attribute "patient". */
  public static void main(String[] arguments) throws Exception {
    Thread.setDefaultUncaughtExceptionHandler(ExplorerTab::noteDialogOrEnd);
    GenericObjectEditor.determineClasses();
    Instances data = DataSource.read(arguments[0]);
    onSwing(() -> open(data));
    awaitEnd();

    choose("learner", "BR");
    click("Other base");
    choose("group", "patient");
    onSwing(() -> type("folds", "3"));
    click("Start");
    record("evaluated");

    onSwing(() -> tab.getClass().getMethod("saveFolds", File.class).invoke(tab, new File("folds")));
    record("saved");

    choose("learner", "BR base=" + Hanging.class.getName());
    click("Start");
    while (!Files.exists(HANGING) && isRunning()) {
      Thread.sleep(20);
    }
    click("Stop");
    record("stopped");

    choose("learner", "MLkNN k=many");
    click("Start");
    record("failed");

    data.setRelationName("toy-weka.filters.supervised.instance.Resample");
    choose("learner", "BR");
    SwingUtilities.invokeLater(() -> button("Start").doClick()); // The dialog comes at once.
    record("filtered");
    System.exit(0);
  }

  /** With no display, opening a dialog throws. */
  private static void noteDialogOrEnd(Thread thread, Throwable failure) {
    if (failure instanceof HeadlessException) {
      dialogs++;
    } else {
      failure.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }

  /** As the Explorer does, which itself needs a display. */
  private static Void open(Instances data) throws Exception {
    String[] tabs = ExplorerDefaults.getTabs();
    tab = (Container) WekaPackageClassLoaderManager.objectForName(tabs[tabs.length - 1]);
    ((Explorer.ExplorerPanel) tab).setInstances(data);
    return null;
  }

  private static void record(String step) throws Exception {
    awaitEnd();
    String output = onSwing(() -> ((JTextComponent) named("output")).getText());
    long processes = ProcessHandle.current().descendants().count();
    String counts = dialogs + " dialogs, " + processes + " processes\n";
    Files.writeString(Path.of(step), counts + output);
  }

  private static void awaitEnd() throws Exception {
    while (isRunning()) {
      Thread.sleep(20);
    }
  }

  private static boolean isRunning() throws Exception {
    return onSwing(() -> button("Stop").isEnabled());
  }

  private static Void type(String name, String text) {
    ((JTextComponent) named(name)).setText(text);
    return null;
  }

  private static void choose(String name, String item) throws Exception {
    SwingUtilities.invokeAndWait(() -> ((JComboBox<?>) named(name)).setSelectedItem(item));
  }

  private static void click(String text) throws Exception {
    SwingUtilities.invokeAndWait(() -> button(text).doClick(0));
  }

  private static AbstractButton button(String text) {
    return (AbstractButton)
        find(tab, c -> c instanceof AbstractButton && text.equals(((AbstractButton) c).getText()));
  }

  private static Component named(String name) {
    return find(tab, component -> name.equals(component.getName()));
  }

  private static Component find(Component root, Predicate<Component> isWanted) {
    if (isWanted.test(root)) {
      return root;
    }
    if (root instanceof Container) {
      for (Component child : ((Container) root).getComponents()) {
        Component found = find(child, isWanted);
        if (found != null) {
          return found;
        }
      }
    }
    return null;
  }

  private static <T> T onSwing(Callable<T> call) throws Exception {
    FutureTask<T> task = new FutureTask<>(call);
    SwingUtilities.invokeLater(task);
    return task.get();
  }
}
