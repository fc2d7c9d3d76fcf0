import java.io.File;
import javax.swing.SwingUtilities;
import mlstrat.internal.WekaLauncher;
import weka.core.Instances;
import weka.core.PluginManager;
import weka.core.converters.ConverterUtils.DataSource;
import weka.gui.SysErrLog;
import weka.gui.explorer.PreprocessPanel;

/** The Preprocess tab as `mlstrat gui` sets it up. It clicks Apply, and prints the log and rows. */
public class WekaExplorer {
  /** Takes an ARFF file and its XML. */
  public static void main(String[] arguments) throws Exception {
    // Swing's thread would otherwise keep the JVM alive after a failure.
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> {
          failure.printStackTrace();
          Runtime.getRuntime().halt(1);
        });
    WekaLauncher.prepare(new File(arguments[1]));
    System.out.println(PluginManager.getPluginNamesOfType("weka.knowledgeflow.steps.Step"));
    Tab tab = new Tab();
    tab.setLog(
        new SysErrLog() {
          @Override
          public void logMessage(String message) {
            System.out.println("log: " + message);
          }
        });
    Instances data = DataSource.read(arguments[0]);
    SwingUtilities.invokeAndWait(() -> tab.apply(data));
  }

  private static class Tab extends PreprocessPanel {
    void apply(Instances data) {
      m_Instances = data;
      m_AttVisualizePanel.setInstances(data);
      m_ApplyFilterBut.setEnabled(true);
      m_ApplyFilterBut.doClick();
    }

    /** The original needs the Explorer's window. */
    @Override
    public void setInstances(Instances filtered) {
      System.out.println(filtered);
      System.exit(0);
    }
  }
}
