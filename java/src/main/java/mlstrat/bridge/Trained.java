package mlstrat.bridge;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InvalidClassException;
import java.io.ObjectInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import mulan.classifier.MultiLabelLearner;
import mulan.classifier.MultiLabelOutput;
import mulan.data.MultiLabelInstances;
import weka.core.Instance;
import weka.core.SerializationHelper;

/**
 * A learner that trains, and then predicts. Each step runs quietly on a thread of its own, so that
 * the caller stays free to give up.
 */
public final class Trained {
  /** Serialising a deep tree recurses. */
  private static final long STACK_BYTES = 1 << 26;

  private final MultiLabelLearner learner;

  /** Mulan prints an exception and carries on, so a later failure may have its cause here. */
  private String swallowed;

  private Trained(MultiLabelLearner learner) {
    this.learner = learner;
  }

  /** Trains this learner itself, not a copy. */
  public static Future<Trained> train(MultiLabelLearner learner, MultiLabelInstances rows) {
    Trained trained = new Trained(learner);
    return trained.start(
        () -> {
          learner.build(rows);
          return trained;
        });
  }

  /** Reads what {@link #save} wrote. Unless it is trusted, only a model's classes are read. */
  public static Future<Trained> load(byte[] content, boolean trusted) {
    return new Trained(null)
        .start(() -> new Trained(trusted ? readAnything(content) : readModel(content)));
  }

  /** The learner, serialised. */
  public Future<byte[]> save() {
    return start(
        () -> {
          ByteArrayOutputStream content = new ByteArrayOutputStream();
          SerializationHelper.write(content, learner);
          return content.toByteArray();
        });
  }

  /** The model for people to read, or null if it has no such form. */
  public String text(String[] labels) throws ReflectiveOperationException {
    return ModelText.of(learner, labels);
  }

  private static MultiLabelLearner readAnything(byte[] content) throws Exception {
    return (MultiLabelLearner) SerializationHelper.read(new ByteArrayInputStream(content));
  }

  private static MultiLabelLearner readModel(byte[] content) throws Exception {
    ModelClasses classes = new ModelClasses();
    try (ObjectInputStream stream = new ObjectInputStream(new ByteArrayInputStream(content))) {
      stream.setObjectInputFilter(classes);
      return (MultiLabelLearner) stream.readObject();
    } catch (ClassNotFoundException failure) {
      throw new Exception("it holds the Java class " + failure.getMessage());
    } catch (InvalidClassException failure) {
      String refused = classes.refused();
      throw refused == null ? failure : new Exception("it holds the Java class " + refused);
    }
  }

  /** Asks for each row's prediction with its labels hidden, as Mulan's Evaluator does. */
  public Future<Predictions> predict(MultiLabelInstances rows) {
    return start(
        () -> {
          int[] labels = rows.getLabelIndices();
          List<MultiLabelOutput> outputs = new ArrayList<>();
          for (Instance row : rows.getDataSet()) {
            outputs.add(learner.makePrediction(withoutLabels(row, labels)));
          }
          return new Predictions(outputs);
        });
  }

  /** A copy to predict. Every loop over rows calls this, so it is where they can be stopped. */
  static Instance withoutLabels(Instance row, int[] labels) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    Instance hidden = (Instance) row.copy();
    for (int label : labels) {
      hidden.setMissing(label);
    }
    return hidden;
  }

  private <T> Future<T> start(Callable<T> step) {
    FutureTask<T> task = new FutureTask<>(() -> quietly(step));
    Thread thread = new Thread(null, task, "mlstrat-learner", STACK_BYTES);
    thread.setDaemon(true);
    thread.setContextClassLoader(Trained.class.getClassLoader());
    thread.start();
    return task;
  }

  private <T> T quietly(Callable<T> step) throws Exception {
    Transcript transcript = new Transcript();
    try (transcript) {
      try {
        return step.call();
      } finally {
        swallowed = swallowed == null ? transcript.firstException().orElse(null) : swallowed;
      }
    } catch (Exception failure) {
      throw swallowed == null ? failure : new Exception(swallowed + ", which led to " + failure);
    }
  }
}
