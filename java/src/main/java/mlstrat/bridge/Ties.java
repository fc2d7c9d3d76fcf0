package mlstrat.bridge;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Items ranked by confidence: the labels of one row, or the rows of one label. Each measure is its
 * mean over all orders of the items that tie, so that none depends on an item's position.
 */
final class Ties {
  private final List<Tie> ties = new ArrayList<>();
  private final int relevant;
  private final int irrelevant;

  /** Takes the confidences of the relevant items and of the others, and sorts the first array. */
  Ties(double[] ofRelevant, double[] ofIrrelevant) {
    relevant = ofRelevant.length;
    irrelevant = ofIrrelevant.length;
    Arrays.sort(ofRelevant);
    // Relevant items are few, so the others are looked up among them and need no sorting.
    int[] beating = new int[relevant + 1];
    int[] tying = new int[relevant + 1];
    for (double confidence : ofIrrelevant) {
      int reached = countUpTo(ofRelevant, confidence);
      if (reached > 0 && ofRelevant[reached - 1] == confidence) {
        tying[reached]++;
      } else {
        beating[reached]++;
      }
    }
    int irrelevantAbove = 0;
    int end = relevant;
    while (end > 0) {
      int start = end - 1;
      while (start > 0 && ofRelevant[start - 1] == ofRelevant[start]) {
        start--;
      }
      irrelevantAbove += beating[end];
      ties.add(new Tie(relevant - end, irrelevantAbove, end - start, tying[end]));
      irrelevantAbove += tying[end];
      end = start;
    }
  }

  /** The labels of one row. */
  static Ties of(double[] confidences, boolean[] truth) {
    RocCurve items = new RocCurve();
    for (int label = 0; label < truth.length; label++) {
      items.add(confidences[label], truth[label]);
    }
    return items.ties();
  }

  private static int countUpTo(double[] ascending, double limit) {
    int low = 0;
    int high = ascending.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (ascending[middle] <= limit) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** The pairs in which an irrelevant item ranks above a relevant one. */
  double wrongPairs() {
    double pairs = 0;
    for (Tie tie : ties) {
      pairs += tie.relevant * (tie.irrelevantAbove + tie.irrelevant / 2.0);
    }
    return pairs;
  }

  /** Their share of all pairs. As in Mulan, it is 0 where there is no pair. */
  double rankingLoss() {
    if (relevant == 0 || irrelevant == 0) {
      return 0;
    }
    return wrongPairs() / ((double) relevant * irrelevant);
  }

  /** The chance that any pair is wrong. */
  double isError() {
    if (relevant == 0) {
      return 0;
    }
    Tie last = ties.get(ties.size() - 1);
    if (last.irrelevantAbove > 0) {
      return 1;
    }
    double allComeFirst = 1;
    for (int placed = 0; placed < last.relevant; placed++) {
      allComeFirst *= (double) (last.relevant - placed) / (last.size() - placed);
    }
    return 1 - allComeFirst;
  }

  /** The items that rank above the last relevant one. */
  double coverage() {
    if (relevant == 0) {
      return 0;
    }
    Tie last = ties.get(ties.size() - 1);
    double placeInTie = last.relevant * (last.size() + 1.0) / (last.relevant + 1);
    return last.above() + placeInTie - 1;
  }

  /** The share of the first k places that hold a relevant item. */
  double precisionAt(int k) {
    double found = 0;
    for (Tie tie : ties) {
      int places = Math.max(0, Math.min(k - tie.above(), tie.size()));
      found += (double) places * tie.relevant / tie.size();
    }
    return found / k;
  }

  /** NaN if no item is relevant. */
  double averagePrecision() {
    double precisions = 0;
    for (Tie tie : ties) {
      double isRelevant = (double) tie.relevant / tie.size();
      // Given that one place holds a relevant item, each other place does with this chance.
      double otherIsRelevant = (tie.relevant - 1.0) / Math.max(1, tie.size() - 1);
      for (int place = 1; place <= tie.size(); place++) {
        double found = tie.relevantAbove + 1 + (place - 1) * otherIsRelevant;
        precisions += isRelevant * found / (tie.above() + place);
      }
    }
    return precisions / relevant;
  }

  /** No threshold can part equal confidences, so the ranking is cut only below a whole tie. */
  double interpolatedPrecision(int recallLevels) {
    if (relevant == 0) {
      return Double.NaN;
    }
    double precisions = 0;
    for (int level = 0; level < recallLevels; level++) {
      double leastRecall = (double) level / (recallLevels - 1);
      double best = 0;
      for (Tie tie : ties) {
        double found = tie.relevantAbove + tie.relevant;
        if (found / relevant >= leastRecall) {
          best = Math.max(best, found / (tie.above() + tie.size()));
        }
      }
      precisions += best;
    }
    return precisions / recallLevels;
  }

  /** The items that share the confidence of a relevant one, which may be alone. */
  private static final class Tie {
    private final int relevantAbove;
    private final int irrelevantAbove;
    private final int relevant;
    private final int irrelevant;

    Tie(int relevantAbove, int irrelevantAbove, int relevant, int irrelevant) {
      this.relevantAbove = relevantAbove;
      this.irrelevantAbove = irrelevantAbove;
      this.relevant = relevant;
      this.irrelevant = irrelevant;
    }

    int above() {
      return relevantAbove + irrelevantAbove;
    }

    int size() {
      return relevant + irrelevant;
    }
  }
}
