package mlstrat.learners;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import mulan.classifier.MultiLabelOutput;
import weka.classifiers.trees.j48.Stats;
import weka.core.Instance;

/**
 * ML-C4.5 (Clare and King 2001), reconstructed: C4.5 with a set of labels in each leaf.
 *
 * <p>A label's confidence is its share of the leaf's rows, and the leaf's set has the labels of at
 * least half. A row whose tested value is missing goes down every branch in proportion. Pruning
 * replaces subtrees by C4.5's pessimistic estimate of the errors, label by label.
 */
@SuppressWarnings("checkstyle:AbbreviationAsWordInName")
public final class MLC45 extends Learner {
  private static final long serialVersionUID = 1L;

  private final int leastRows;
  private final double confidence;
  private Node root;

  /** Each label's share of all training rows. */
  private transient double[] overall;

  /** Uses C4.5's defaults: 2 rows and a confidence of 0.25. */
  public MLC45() {
    this(2, 0.25);
  }

  /**
   * Sets the options.
   *
   * @param leastRows the rows that at least two branches of a test must have
   * @param confidence up to 0.5. The smaller, the more is pruned, but 0 turns pruning off
   */
  public MLC45(int leastRows, double confidence) {
    require(leastRows >= 1, "A leaf needs at least 1 row, not " + leastRows + ".");
    require(confidence >= 0 && confidence <= 0.5, "The confidence must be from 0 to 0.5.");
    this.leastRows = leastRows;
    this.confidence = confidence;
  }

  @Override
  void learn(Examples examples) throws InterruptedException {
    double[][] counts = examples.counts();
    overall = new Node(Vectors.sum(counts, numLabels + 1)).shares;
    root = grow(examples, counts, examples.columns());
  }

  /** The counts are null for the rows that do not reach this node. */
  private Node grow(Examples examples, double[][] counts, List<Column> ofParent)
      throws InterruptedException {
    stopIfInterrupted();
    int[] rows = IntStream.range(0, counts.length).filter(row -> counts[row] != null).toArray();
    double[] total = Vectors.sum(counts, numLabels + 1);
    Node node = new Node(total);
    for (int row : rows) {
      boolean isRight = Arrays.equals(examples.labels[row], node.labelset());
      node.wrong += isRight ? 0 : TreeSplit.weight(counts[row]);
    }
    if (confidence > 0) {
      node.expectedErrors = expectedErrors(node);
    }

    List<Column> columns = new ArrayList<>();
    List<TreeSplit> splits = new ArrayList<>();
    for (Column wider : node.wrong > 0 ? ofParent : List.<Column>of()) {
      Column column = wider.within(counts, rows.length);
      if (!column.isConstant()) {
        columns.add(column);
        splits.add(new TreeSplit(column, counts, total, leastRows));
      }
    }
    TreeSplit split = TreeSplit.best(splits).orElse(null);
    if (split == null) {
      return node;
    }
    splits.clear();

    double known = split.weights.stream().mapToDouble(Double::doubleValue).sum();
    for (int branch = 0; branch < split.conditions.size(); branch++) {
      Condition condition = split.conditions.get(branch);
      double share = split.weights.get(branch) / known;
      double[][] reaching = new double[counts.length][];
      for (int row : rows) {
        if (examples.rows.get(row).isMissing(condition.feature)) {
          reaching[row] = Vectors.add(new double[numLabels + 1], share, counts[row]);
        } else if (condition.holds(examples.rows.get(row))) {
          reaching[row] = counts[row];
        }
      }
      Node child = grow(examples, reaching, columns);
      child.condition = condition;
      node.children.add(child);
    }
    double ofSubtree = node.children.stream().mapToDouble(child -> child.expectedErrors).sum();
    if (confidence > 0 && node.expectedErrors <= ofSubtree) {
      node.children.clear();
    } else {
      node.expectedErrors = ofSubtree;
    }
    return node;
  }

  /**
   * The leaf's errors, and C4.5's allowance for further ones, summed over the labels.
   *
   * <p>The allowance is about one error even where none was seen. Charged in full for each of many
   * rare labels, it would prune the whole tree. So it is scaled by the label's variance among all
   * training rows, and is whole for a label that half of them have.
   */
  private double expectedErrors(Node leaf) {
    double expected = 0;
    for (int label = 0; label < numLabels; label++) {
      double share = leaf.shares[label];
      double errors = leaf.weight * Math.max(0, Math.min(share, 1 - share));
      double allowance = Stats.addErrs(leaf.weight, errors, (float) confidence);
      expected += errors + 4 * overall[label] * (1 - overall[label]) * allowance;
    }
    return expected;
  }

  @Override
  protected MultiLabelOutput makePredictionInternal(Instance row) {
    return new MultiLabelOutput(root.confidences(row), 0.5);
  }

  /** The tree. A leaf shows its labels, its training rows, and how many have other labels. */
  @Override
  public String toString() {
    if (root == null) {
      return "ML-C4.5, untrained";
    }
    StringBuilder text = new StringBuilder("ML-C4.5");
    describe(root, "", text);
    return text.toString();
  }

  private void describe(Node node, String indent, StringBuilder text) {
    for (Node child : node.children) {
      text.append('\n').append(indent).append(child.condition);
      describe(child, indent + "|   ", text);
    }
    if (node.children.isEmpty()) {
      StringJoiner labels = new StringJoiner(", ", ": {", "}");
      boolean[] has = node.labelset();
      IntStream.range(0, numLabels).filter(l -> has[l]).forEach(l -> labels.add(labelNames[l]));
      String rows = String.format(Locale.ROOT, " (%.1f/%.1f)", node.weight, node.wrong);
      text.append(labels).append(rows.replace(".0", ""));
    }
  }

  @Override
  public String globalInfo() {
    return "A C4.5 tree whose entropy is the sum of each label's binary entropy.";
  }

  private static final class Node implements Serializable {
    private static final long serialVersionUID = 1L;

    final double weight;
    final double[] shares;
    final List<Node> children = new ArrayList<>();

    /** What leads here from the parent. */
    Condition condition;

    double wrong;
    transient double expectedErrors;

    Node(double[] counts) {
      weight = TreeSplit.weight(counts);
      shares = Arrays.stream(counts).limit(counts.length - 1).map(c -> c / weight).toArray();
    }

    boolean[] labelset() {
      boolean[] labelset = new boolean[shares.length];
      IntStream.range(0, shares.length).forEach(label -> labelset[label] = shares[label] >= 0.5);
      return labelset;
    }

    /** A category that no training row brought here gets this node's own shares. */
    double[] confidences(Instance row) {
      if (children.isEmpty() || !row.isMissing(children.get(0).condition.feature)) {
        for (Node child : children) {
          if (child.condition.holds(row)) {
            return child.confidences(row);
          }
        }
        return shares.clone();
      }
      double[] mixed = new double[shares.length];
      children.forEach(child -> Vectors.add(mixed, child.weight, child.confidences(row)));
      return Arrays.stream(mixed).map(sum -> Math.min(1, sum / weight)).toArray();
    }
  }
}
