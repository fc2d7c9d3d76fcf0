import java.io.File;
import weka.core.OptionHandler;
import weka.core.Utils;
import weka.core.WekaPackageManager;
import weka.core.converters.ArffLoader;
import weka.core.converters.ArffSaver;
import weka.knowledgeflow.FlowRunner;
import weka.knowledgeflow.JSONFlowUtils;
import weka.knowledgeflow.StepManagerImpl;
import weka.knowledgeflow.steps.Filter;
import weka.knowledgeflow.steps.Loader;
import weka.knowledgeflow.steps.Saver;

/** Saves a Knowledge Flow of loader, filter and saver, then opens and runs it. */
public class Flow {
  /** Takes the input, the output, and the filter's class and options. */
  public static void main(String[] arguments) throws Exception {
    WekaPackageManager.loadPackages(false, true, false);
    ArffLoader arffLoader = new ArffLoader();
    arffLoader.setFile(new File(arguments[0]));
    Loader loader = new Loader();
    loader.setLoader(arffLoader);

    Filter filter = new Filter();
    String[] options = Utils.splitOptions(arguments[3]);
    filter.setFilter(
        (weka.filters.Filter) Utils.forName(OptionHandler.class, arguments[2], options));

    ArffSaver arffSaver = new ArffSaver();
    arffSaver.setDir(new File(arguments[1]).getAbsolutePath());
    Saver saver = new Saver();
    saver.setSaver(arffSaver);

    StepManagerImpl[] steps = {
      new StepManagerImpl(loader), new StepManagerImpl(filter), new StepManagerImpl(saver)
    };
    weka.knowledgeflow.Flow flow = new weka.knowledgeflow.Flow();
    flow.addAll(java.util.List.of(steps));
    flow.connectSteps(steps[0], steps[1], "dataSet");
    flow.connectSteps(steps[1], steps[2], "dataSet");
    JSONFlowUtils.writeFlow(flow, new File("flow.kf"));

    FlowRunner.main(new String[] {"flow.kf"});
  }
}
