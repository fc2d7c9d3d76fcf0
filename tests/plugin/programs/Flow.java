import java.io.File;
import weka.core.OptionHandler;
import weka.core.Utils;
import weka.core.WekaPackageClassLoaderManager;
import weka.core.WekaPackageManager;
import weka.core.converters.ArffLoader;
import weka.core.converters.ArffSaver;
import weka.knowledgeflow.FlowRunner;
import weka.knowledgeflow.JSONFlowUtils;
import weka.knowledgeflow.StepManagerImpl;
import weka.knowledgeflow.steps.Filter;
import weka.knowledgeflow.steps.Loader;
import weka.knowledgeflow.steps.Saver;
import weka.knowledgeflow.steps.Step;

/** Saves a Knowledge Flow with the filter and the guide's fold maker, then opens and runs it. */
public class Flow {
  private static final weka.knowledgeflow.Flow flow = new weka.knowledgeflow.Flow();

  /** Takes the input, its XML, the output, the filter's class and options, and the step's class. */
  public static void main(String[] arguments) throws Exception {
    WekaPackageManager.loadPackages(false, true, false);
    ArffLoader arffLoader = new ArffLoader();
    arffLoader.setFile(new File(arguments[0]));
    Loader loader = new Loader();
    loader.setLoader(arffLoader);
    StepManagerImpl source = new StepManagerImpl(loader);
    flow.addStep(source);

    Filter filter = new Filter();
    String[] options = Utils.splitOptions(arguments[4]);
    filter.setFilter(
        (weka.filters.Filter) Utils.forName(OptionHandler.class, arguments[3], options));
    connect(connect(source, "dataSet", filter), "dataSet", saver(arguments[2]));

    Step maker = (Step) WekaPackageClassLoaderManager.objectForName(arguments[5]);
    maker.getClass().getMethod("setLabelsXml", File.class).invoke(maker, new File(arguments[1]));
    maker.getClass().getMethod("setNumFolds", String.class).invoke(maker, "3");
    StepManagerImpl folds = connect(source, "dataSet", maker);
    connect(folds, "trainingSet", saver(arguments[2]));
    connect(folds, "testSet", saver(arguments[2]));

    JSONFlowUtils.writeFlow(flow, new File("flow.kf"));
    FlowRunner.main(new String[] {"flow.kf"});
  }

  /** Makes only a connection that the window would accept. */
  private static StepManagerImpl connect(StepManagerImpl source, String connection, Step step) {
    StepManagerImpl target = new StepManagerImpl(step);
    flow.addStep(target);
    if (!flow.connectSteps(source, target, connection)) {
      throw new IllegalStateException(target.getName() + " takes no " + connection);
    }
    return target;
  }

  private static Saver saver(String folder) {
    ArffSaver arffSaver = new ArffSaver();
    arffSaver.setDir(new File(folder).getAbsolutePath());
    Saver saver = new Saver();
    saver.setSaver(arffSaver);
    return saver;
  }
}
