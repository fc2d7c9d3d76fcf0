package mlstrat.learners;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** One pass of MMAC for one label: the best frequent rule for each row that still needs one. */
final class RuleMiner {
  /** The more confident rule, then the better supported, then the shorter. */
  static final Comparator<Found> BEST_FIRST =
      Comparator.<Found>comparingDouble(rule -> -rule.confidence)
          .thenComparingInt(rule -> -rule.support)
          .thenComparingInt(rule -> rule.items.length)
          .thenComparing(rule -> rule.items, Arrays::compare);

  private final List<BitSet> rowsOfItems;
  private final int label;
  private final int leastRows;
  private final double leastConfidence;
  private final int mostConditions;
  private Found[] bestOfRow;

  /** A rule with one label. Its items are places in the list of conditions, in ascending order. */
  static final class Found {
    int[] items;
    int label;
    int support;
    double confidence;
  }

  RuleMiner(
      List<BitSet> rowsOfItems, int label, int leastRows, double confidence, int mostConditions) {
    this.rowsOfItems = rowsOfItems;
    this.label = label;
    this.leastRows = leastRows;
    leastConfidence = confidence;
    this.mostConditions = mostConditions;
  }

  /**
   * The rules that would be the first to cover one of the uncovered rows, were all frequent rules
   * tried in their order. The rows that they cover are then cleared.
   */
  List<Found> cover(BitSet remaining, BitSet uncovered) throws InterruptedException {
    bestOfRow = new Found[uncovered.length()];
    List<Integer> items = new ArrayList<>();
    for (int item = 0; item < rowsOfItems.size(); item++) {
      if (both(uncovered, rowsOfItems.get(item)).cardinality() >= leastRows) {
        items.add(item);
      }
    }
    extend(new int[0], 0, remaining, uncovered, items);
    for (int row = 0; row < bestOfRow.length; row++) {
      uncovered.set(row, uncovered.get(row) && bestOfRow[row] == null);
    }
    return Arrays.stream(bestOfRow)
        .filter(Objects::nonNull)
        .distinct()
        .collect(Collectors.toList());
  }

  private void extend(int[] start, double toBeat, BitSet matching, BitSet right, List<Integer> next)
      throws InterruptedException {
    Learner.stopIfInterrupted();
    for (int place = 0; place < next.size(); place++) {
      BitSet ofItem = rowsOfItems.get(next.get(place));
      BitSet stillRight = both(right, ofItem);
      Found rule = new Found();
      rule.support = stillRight.cardinality();
      if (rule.support < leastRows) {
        continue;
      }
      BitSet stillMatching = both(matching, ofItem);
      rule.confidence = (double) rule.support / stillMatching.cardinality();
      rule.label = label;
      rule.items = Arrays.copyOf(start, start.length + 1);
      rule.items[start.length] = next.get(place);
      // A rule that is no more confident than its beginning ranks after it, and covers no more.
      if (rule.confidence >= leastConfidence && rule.confidence > toBeat) {
        stillRight.stream().forEach(row -> offer(rule, row));
      }
      if (rule.items.length < mostConditions && rule.confidence < 1) {
        List<Integer> later = next.subList(place + 1, next.size());
        extend(rule.items, Math.max(toBeat, rule.confidence), stillMatching, stillRight, later);
      }
    }
  }

  private void offer(Found rule, int row) {
    if (bestOfRow[row] == null || BEST_FIRST.compare(rule, bestOfRow[row]) < 0) {
      bestOfRow[row] = rule;
    }
  }

  static BitSet both(BitSet some, BitSet others) {
    BitSet both = (BitSet) some.clone();
    both.and(others);
    return both;
  }
}
