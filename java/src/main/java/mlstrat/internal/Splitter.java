package mlstrat.internal;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instances;

/**
 * The settings of a split, and the call that has Python make it. The protocol is described in
 * {@code mlstrat_weka/worker.py}. Saved filters and experiments hold this class, so its name and
 * fields must stay.
 */
public final class Splitter implements Serializable {
  private static final long serialVersionUID = 1L;

  public String method = Methods.DEFAULT;
  public long seed;
  public boolean missingAsNegative;
  public String python = "";
  public int timeLimit = 600;

  /** Throws what a split would throw for these settings, by splitting two rows. */
  public void check(BooleanSupplier cancelled) throws InterruptedException {
    Instances rows = new Instances("check", new ArrayList<>(List.of(new Attribute("label"))), 2);
    rows.addAll(Collections.nCopies(2, new DenseInstance(1, new double[] {1})));
    assign(rows, new int[] {0}, Parts.folds(2), warning -> {}, cancelled);
  }

  /** Returns each row's part, from 0, and prints any warnings. */
  public int[] assign(Instances data, int[] labels, Parts parts) throws InterruptedException {
    return assign(data, labels, parts, text -> System.err.println("mlstrat: " + text), () -> false);
  }

  /** Returns each row's part, from 0. Cancelling has the effect of an interrupt. */
  public int[] assign(
      Instances data, int[] labels, Parts parts, Consumer<String> warn, BooleanSupplier cancelled)
      throws InterruptedException {
    if (timeLimit < 0) {
      throw new IllegalArgumentException("The time limit must be 0 or more, not " + timeLimit);
    }
    String request =
        String.format(
            "{\"protocol\":%s,\"options\":{\"method\":%s},\"seed\":%s,\"parts\":%s,\"rows\":%s,"
                + "\"labels\":%s}",
            Reply.PROTOCOL,
            Json.quote(method),
            seed,
            parts.json,
            data.size(),
            LabelColumn.toJson(data, labels, missingAsNegative));
    int maxReplyBytes = (int) Math.min(Integer.MAX_VALUE - 8, (1 << 20) + 11L * data.size());
    try (WorkerProcess worker = new WorkerProcess(Python.find(python))) {
      String reply = worker.exchange(request, maxReplyBytes, timeLimit, cancelled);
      return Reply.read(reply, data.size(), parts, worker, warn);
    }
  }
}
