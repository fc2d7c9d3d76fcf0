import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import weka.knowledgeflow.Data;
import weka.knowledgeflow.steps.BaseStep;

/** A Knowledge Flow step that keeps what it receives. */
public class Sink extends BaseStep {
  static final BlockingQueue<Data> received = new LinkedBlockingQueue<>();

  @Override
  public void stepInit() {}

  @Override
  public void processIncoming(Data data) {
    received.add(data);
  }

  @Override
  public List<String> getIncomingConnectionTypes() {
    return List.of("trainingSet", "testSet");
  }

  @Override
  public List<String> getOutgoingConnectionTypes() {
    return List.of();
  }
}
