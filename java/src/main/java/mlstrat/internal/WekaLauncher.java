package mlstrat.internal;

import java.io.File;
import mlstrat.internal.tab.MultiLabelPanel;
import weka.core.PluginManager;
import weka.core.Utils;
import weka.filters.unsupervised.instance.MultiLabelStratify;
import weka.gui.GUIChooser;
import weka.gui.explorer.Explorer;
import weka.gui.explorer.ExplorerDefaults;
import weka.knowledgeflow.steps.MultiLabelFoldMaker;
import weka.knowledgeflow.steps.Step;

/** What {@code mlstrat gui} runs. It extends the Explorer's defaults in order to change them. */
public final class WekaLauncher extends ExplorerDefaults {
  private static final long serialVersionUID = 1L;

  private WekaLauncher() {}

  /** Takes nothing, or a data file. The XML file of its labels may come before it. */
  public static void main(String[] arguments) {
    prepare(new File(arguments.length > 1 ? arguments[0] : ""));
    if (arguments.length == 0) {
      GUIChooser.main(arguments);
    } else {
      Explorer.main(new String[] {arguments[arguments.length - 1]});
    }
  }

  /** Adds the step and the tab, as a package would, and has the Explorer start with the filter. */
  public static void prepare(File labelsXml) {
    String step = MultiLabelFoldMaker.class.getName();
    PluginManager.addPlugin(Step.class.getName(), step, step);
    String tabs = String.join(",", getTabs());
    String tab = MultiLabelPanel.class.getName();
    if (!tabs.contains(tab)) {
      PROPERTIES.setProperty("Tabs", tabs + "," + tab);
    }
    MultiLabelStratify filter = new MultiLabelStratify();
    filter.setLabelsXml(labelsXml);
    PROPERTIES.setProperty("Filter", Utils.toCommandLine(filter));
  }
}
