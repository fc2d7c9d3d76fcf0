import weka.core.PluginManager;

/** Prints the classes that Weka's or MEKA's "Choose" button offers, and the added steps. */
public class Discover {
  /** Takes "weka" or "meka". */
  public static void main(String[] arguments) throws Exception {
    String kind = "weka.filters.Filter";
    if (arguments[0].equals("meka")) {
      kind = "meka.experiment.evaluators.Evaluator";
      meka.gui.goe.GenericObjectEditor.registerAllEditors();
    } else {
      weka.gui.GenericObjectEditor.determineClasses();
    }
    PluginManager.getPluginNamesOfType(kind).forEach(System.out::println);
    PluginManager.getPluginNamesOfTypeList("weka.knowledgeflow.steps.Step")
        .forEach(System.out::println);
  }
}
