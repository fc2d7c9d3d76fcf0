package mlstrat.internal;

import java.io.File;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instances;

/**
 * The settings of a split, and the call that reads it or has Python make it. The protocol is
 * described in {@code mlstrat_weka/worker.py}. Saved filters and experiments hold this class, so
 * its name and fields must stay.
 */
public final class Splitter implements Serializable {
  private static final long serialVersionUID = 1L;

  /** For a component that has no log. */
  public static final Consumer<String> STANDARD_ERROR =
      text -> System.err.println("mlstrat: " + text);

  public String method = Methods.DEFAULT;
  public long seed;
  public boolean missingAsNegative;
  public boolean missingAsUnknown;
  public String python = "";
  public int timeLimit = 600;

  /** Options that go to Python as they are, under their names there. */
  public HashMap<String, Object> options = new HashMap<>();

  public SplitAttributes attributes = new SplitAttributes();
  public File assignmentFile = new File("");

  /** Throws what a split would throw for these options and this Python, by splitting two rows. */
  public void check(BooleanSupplier cancelled) throws InterruptedException {
    if (!isGiven()) {
      Instances rows = new Instances("check", new ArrayList<>(List.of(new Attribute("label"))), 2);
      rows.addAll(Collections.nCopies(2, new DenseInstance(1, new double[] {1})));
      ask(rows, new int[] {0}, Parts.folds(2), Map.of(), cancelled);
    }
  }

  /** Divides the rows. Cancelling has the effect of an interrupt. */
  public Split split(
      Instances data, int[] labels, Parts parts, Consumer<String> warn, BooleanSupplier cancelled)
      throws InterruptedException {
    List<String> notFeatures = notFeatures(data);
    attributes.check(data, labels, notFeatures);
    int[] assignment;
    String report;
    if (isGiven()) {
      GivenParts given = readGiven(data, labels, warn);
      given.fitTo(parts);
      if (!attributes.group.isEmpty()) {
        given.requireWhole(SplitAttributes.cells(data, attributes.group));
      }
      assignment = given.assignment;
      report = given.report();
    } else {
      Reply reply = ask(data, labels, parts, attributes.constraints(data, parts), cancelled);
      reply.warnings.forEach(warn);
      assignment = reply.assignment;
      report = String.join("\n", reply.report);
    }
    Instances rest = attributes.without(notFeatures, data);
    String named = String.join(", ", notFeatures);
    if (rest != data) {
      report += "\nRemoved, so that no learner trains on it: " + named + ".";
    } else if (!named.isEmpty()) {
      warn.accept("warning: Kept in the data, so a learner will train on it: " + named + ".");
    }
    if (rest.attribute(FoldAttribute.NAME) != null && !notFeatures.contains(FoldAttribute.NAME)) {
      warn.accept(
          "warning: A learner will train on the attribute 'fold'. If it holds folds, remove it or"
              + " name it as foldAttribute (-fold-attribute).");
    }
    return new Split(rest, assignment, parts, report);
  }

  /** The data without what a learner must not see. It is a copy only if something is removed. */
  public Instances forLearning(Instances data) {
    return attributes.without(notFeatures(data), data);
  }

  private List<String> notFeatures(Instances header) {
    Stream<String> names = attributes.notFeatures();
    if (!assignmentFile.getPath().isEmpty()) {
      names = Stream.concat(names, new StoredSplit(assignmentFile).keysIn(header).stream());
    }
    return names.distinct().collect(Collectors.toList());
  }

  private boolean isGiven() {
    return !attributes.fold.isEmpty() || !assignmentFile.getPath().isEmpty();
  }

  private GivenParts readGiven(Instances data, int[] labels, Consumer<String> warn) {
    if (attributes.fold.isEmpty()) {
      StoredSplit stored = new StoredSplit(assignmentFile);
      List<Object> cells = stored.parts(data, labels, warn);
      GivenParts given = new GivenParts(cells, stored.partNames(), assignmentFile.getPath());
      for (String group : stored.groupsIn(data)) {
        given.requireWhole(SplitAttributes.cells(data, group));
      }
      return given;
    }
    if (!assignmentFile.getPath().isEmpty()) {
      throw new IllegalArgumentException(
          "Set foldAttribute (-fold-attribute) or assignmentFile (-assignment), not both.");
    }
    List<Object> cells = SplitAttributes.cells(data, attributes.fold);
    return new GivenParts(cells, List.of(), "the attribute '" + attributes.fold + "'");
  }

  private Reply ask(
      Instances data,
      int[] labels,
      Parts parts,
      Map<String, Object> constraints,
      BooleanSupplier cancelled)
      throws InterruptedException {
    if (timeLimit < 0) {
      throw new IllegalArgumentException("The time limit must be 0 or more, not " + timeLimit);
    }
    if (missingAsNegative && missingAsUnknown) {
      throw new IllegalArgumentException(
          "Set missingAsNegative (-missing-negative) or missingAsUnknown (-missing-unknown), not"
              + " both.");
    }
    Map<String, Object> all = new HashMap<>(options);
    // Left out, so that a Python which lacks an option serves those who do not use it.
    all.values().removeIf(Boolean.FALSE::equals);
    all.putAll(constraints);
    all.put("method", method);
    all.put("missing", missingAsUnknown ? "unknown" : missingAsNegative ? "negative" : "error");
    String request =
        String.format(
            "{\"protocol\":%s,\"options\":%s,\"seed\":%s,\"parts\":%s,\"rows\":%s,\"labels\":%s}",
            Reply.PROTOCOL,
            Json.of(all),
            seed,
            Json.of(parts.forPython()),
            data.size(),
            LabelColumn.toJson(data, labels, missingAsNegative || missingAsUnknown));
    Reply reply =
        Workers.use(
            Python.find(python),
            worker -> {
              List<String> lines = worker.exchange(request, Reply::continues, timeLimit, cancelled);
              return new Reply(lines, data.size(), parts, worker);
            });
    if (reply.refusal != null) {
      throw new IllegalArgumentException(reply.refusal);
    }
    return reply;
  }

  /** A set-up that 0.1.0 saved lacks these fields. */
  private void readObject(ObjectInputStream stream) throws IOException, ClassNotFoundException {
    stream.defaultReadObject();
    if (options == null) {
      options = new HashMap<>();
      attributes = new SplitAttributes();
      assignmentFile = new File("");
    }
  }
}
