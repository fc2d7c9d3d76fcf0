import java.util.List;
import weka.core.Instances;
import weka.core.WekaException;
import weka.knowledgeflow.Data;
import weka.knowledgeflow.steps.BaseStep;

/** A Knowledge Flow step that starts a flow with {@link #data}. */
public class Source extends BaseStep {
  static Instances data;

  @Override
  public void stepInit() {}

  @Override
  public void start() throws WekaException {
    getStepManager().outputData(new Data("dataSet", data));
  }

  @Override
  public List<String> getIncomingConnectionTypes() {
    return List.of();
  }

  @Override
  public List<String> getOutgoingConnectionTypes() {
    return List.of("dataSet");
  }
}
