package mlstrat.learners;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import mlstrat.learners.RuleMiner.Found;
import mulan.classifier.MultiLabelOutput;
import weka.core.Instance;

/**
 * MMAC (Thabtah, Cowling and Peng 2004), reconstructed: multi-label association rules.
 *
 * <p>A pass mines the frequent, confident rules, and keeps those that are the first to give some
 * row one of its labels. Rows whose labels are all covered are removed, and passes repeat until
 * nothing is found. Rules with the same conditions merge, and their labels rank by support.
 *
 * <p>The first rule that a row meets gives its labels. A rule also gets any label that most of its
 * training rows have, and each label's confidence is its share of those rows.
 */
@SuppressWarnings("checkstyle:AbbreviationAsWordInName")
public final class MMAC extends Learner {
  private static final long serialVersionUID = 1L;

  private final double support;
  private final double confidence;
  private final int mostConditions;
  private final int bins;
  private List<Rule> rules;

  /** Uses a support of 0.03, a confidence of 0.3, 2 conditions and 4 bins. */
  public MMAC() {
    this(0.03, 0.3, 2, 4);
  }

  /**
   * Sets the options.
   *
   * @param support the least share of all training rows for which a rule must be right
   * @param confidence the least share of the remaining rows that meet a rule and have its label
   * @param mostConditions in one rule. Each one more multiplies the time by up to the features
   * @param bins the intervals, of about equally many rows, into which a numeric feature is cut
   */
  public MMAC(double support, double confidence, int mostConditions, int bins) {
    require(support >= 0 && support <= 1, "The support must be from 0 to 1.");
    require(confidence >= 0 && confidence <= 1, "The confidence must be from 0 to 1.");
    require(mostConditions >= 1, "A rule needs at least 1 condition.");
    require(bins >= 2, "There must be at least 2 bins, not " + bins + ".");
    this.support = support;
    this.confidence = confidence;
    this.mostConditions = mostConditions;
    this.bins = bins;
  }

  @Override
  void learn(Examples examples) throws InterruptedException {
    require(examples.rows.allInstanceWeightsIdentical(), "MMAC counts rows, and takes no weights.");
    int leastRows = Math.max(1, (int) Math.ceil(support * examples.size() - 1e-9));
    List<Condition> items = new ArrayList<>();
    List<BitSet> rowsOfItems = new ArrayList<>();
    for (Condition item : conditions(examples)) {
      BitSet rows = rowsWhere(examples, row -> item.holds(examples.rows.get(row)));
      // The absence of each rare word would be an item, and says next to nothing.
      if (Math.min(rows.cardinality(), examples.size() - rows.cardinality()) >= leastRows) {
        items.add(item);
        rowsOfItems.add(rows);
      }
    }
    Map<List<Condition>, Rule> merged = new LinkedHashMap<>();
    BitSet unruled = rowsWhere(examples, row -> true);
    for (Found found : mine(examples, rowsOfItems, leastRows)) {
      List<Condition> conditions = new ArrayList<>();
      BitSet rows = rowsWhere(examples, row -> true);
      for (int item : found.items) {
        conditions.add(items.get(item));
        rows.and(rowsOfItems.get(item));
      }
      merged.putIfAbsent(conditions, new Rule(conditions, rows, examples));
      merged.get(conditions).labels[found.label] = true;
      unruled.andNot(rows);
    }
    rules = new ArrayList<>(merged.values());
    BitSet rest = unruled.isEmpty() ? rowsWhere(examples, row -> true) : unruled;
    rules.add(new Rule(new ArrayList<>(), rest, examples));
  }

  private List<Condition> conditions(Examples examples) throws InterruptedException {
    double[][] ones = new double[examples.size()][];
    Arrays.fill(ones, new double[] {1});
    List<Condition> conditions = new ArrayList<>();
    for (Column column : examples.columns()) {
      double[] known = column.known(ones, new double[] {examples.size()});
      // For each value: itself, its number of rows, and the cut above it.
      List<double[]> values = new ArrayList<>();
      column.forEachValue(ones, known, (v, n, cut) -> values.add(new double[] {v, n[0], cut}));
      double low = Double.NaN;
      double below = 0;
      for (int place = 0; place < values.size(); place++) {
        double[] value = values.get(place);
        if (column.attribute.isNominal()) {
          conditions.add(Condition.is(column.attribute, value[0]));
          continue;
        }
        // A value lies in the bin of its middle row, so that a rare value beside 0 gets its own.
        int bin = (int) (bins * (below + value[1] / 2) / known[0]);
        below += value[1];
        boolean isLast = place + 1 == values.size();
        if (isLast || (int) (bins * (below + values.get(place + 1)[1] / 2) / known[0]) > bin) {
          if (!isLast || !Double.isNaN(low)) {
            conditions.add(Condition.between(column.attribute, low, value[2]));
          }
          low = value[2];
        }
      }
    }
    return conditions;
  }

  private List<Found> mine(Examples examples, List<BitSet> rowsOfItems, int leastRows)
      throws InterruptedException {
    BitSet[] uncovered = new BitSet[numLabels];
    Arrays.setAll(uncovered, label -> rowsWhere(examples, row -> examples.labels[row][label]));
    List<Found> all = new ArrayList<>();
    List<Found> ofPass = new ArrayList<>();
    do {
      BitSet remaining = rowsWhere(examples, row -> examples.labelsWhere(row, true).length == 0);
      Arrays.stream(uncovered).forEach(remaining::or);
      ofPass.clear();
      for (int label = 0; label < numLabels; label++) {
        RuleMiner miner = new RuleMiner(rowsOfItems, label, leastRows, confidence, mostConditions);
        ofPass.addAll(miner.cover(remaining, uncovered[label]));
      }
      ofPass.sort(RuleMiner.BEST_FIRST);
    } while (all.addAll(ofPass));
    return all;
  }

  private static BitSet rowsWhere(Examples examples, IntPredicate test) {
    BitSet rows = new BitSet(examples.size());
    IntStream.range(0, examples.size()).filter(test).forEach(rows::set);
    return rows;
  }

  @Override
  protected MultiLabelOutput makePredictionInternal(Instance row) {
    Rule first = rules.stream().filter(rule -> rule.holds(row)).findFirst().orElseThrow();
    double rows = first.rows;
    double[] shares = Arrays.stream(first.supports).mapToDouble(n -> n / rows).toArray();
    return new MultiLabelOutput(first.labels.clone(), shares);
  }

  /** The rules in their order. Each label shows how many of the rule's training rows have it. */
  @Override
  public String toString() {
    if (rules == null) {
      return "MMAC, untrained";
    }
    return rules.stream().map(this::describe).collect(joining("\n", "MMAC\n", ""));
  }

  private String describe(Rule rule) {
    String conditions = rule.conditions.stream().map(String::valueOf).collect(joining(" and "));
    return IntStream.range(0, numLabels)
        .filter(label -> rule.labels[label])
        .boxed()
        .sorted(Comparator.comparingInt(label -> -rule.supports[label]))
        .map(label -> labelNames[label] + " (" + rule.supports[label] + "/" + rule.rows + ")")
        .collect(joining(", ", (conditions.isEmpty() ? "otherwise" : conditions) + ": {", "}"));
  }

  @Override
  public String globalInfo() {
    return "Mines association rules in passes, and merges those with the same conditions.";
  }

  private static final class Rule implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The last rule has none, and is counted on the rows that meet no other. */
    final List<Condition> conditions;

    final int rows;

    /** For each label, how many of the rows have it. */
    final int[] supports;

    final boolean[] labels;

    Rule(List<Condition> conditions, BitSet matching, Examples examples) {
      this.conditions = conditions;
      rows = matching.cardinality();
      supports = new int[examples.labelIndices.length];
      labels = new boolean[supports.length];
      for (int label = 0; label < supports.length; label++) {
        for (int row : matching.stream().toArray()) {
          supports[label] += examples.labels[row][label] ? 1 : 0;
        }
        labels[label] = 2 * supports[label] > rows;
      }
    }

    boolean holds(Instance row) {
      return conditions.stream().allMatch(condition -> condition.holds(row));
    }
  }
}
