package mlstrat.learners;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import weka.core.Attribute;

/** C4.5's best test on one feature. Counts are as in {@link Examples#counts}. */
final class TreeSplit {
  /** Smaller differences of weights and of bits are rounding errors. */
  static final double TINY = 1e-9;

  private static final double LOG_2 = Math.log(2);

  /** Most counts are whole, and logarithms would take most of the time. */
  private static final double[] OF_WHOLE_COUNTS =
      IntStream.range(0, 1 << 14).mapToDouble(TreeSplit::computedLogTerm).toArray();

  final List<Condition> conditions = new ArrayList<>();

  /** The weight of the rows that meet each condition. */
  final List<Double> weights = new ArrayList<>();

  /** In bits for each row of the node. */
  double gain;

  double gainRatio;

  private double bitsAfter;
  private int cuts;
  private double bestCut;
  private double weightBelow;

  TreeSplit(Column column, double[][] counts, double[] total, int leastRows) {
    double[] known = column.known(counts, total);
    if (column.attribute.isNominal()) {
      byCategory(column, counts, known);
    } else {
      byThreshold(column, counts, known, leastRows);
    }
    if (weights.stream().filter(weight -> weight > leastRows - TINY).count() >= 2) {
      // The best of many thresholds gains by luck, so it pays for the bits that name it.
      gain = (bits(known) - bitsAfter - Math.log(Math.max(cuts, 1)) / LOG_2) / weight(total);
      double ownBits = logTerm(weight(total)) - logTerm(weight(total) - weight(known));
      ownBits -= weights.stream().mapToDouble(TreeSplit::logTerm).sum();
      gainRatio = gain / (ownBits / weight(total));
    }
  }

  /** The highest gain ratio among the tests that gain at least as much as the average. */
  static Optional<TreeSplit> best(List<TreeSplit> splits) {
    double average =
        splits.stream().mapToDouble(split -> split.gain).filter(g -> g > TINY).average().orElse(0);
    return splits.stream()
        .filter(split -> split.gain > Math.max(TINY, average - TINY))
        .max(Comparator.comparingDouble(split -> split.gainRatio));
  }

  private void byCategory(Column column, double[][] counts, double[] known) {
    column.forEachValue(
        counts,
        known,
        (value, sum, cut) -> {
          conditions.add(Condition.is(column.attribute, value));
          weights.add(weight(sum));
          bitsAfter += bits(sum);
        });
  }

  private void byThreshold(Column column, double[][] counts, double[] known, int leastRows) {
    double[] below = new double[known.length];
    double[] above = known.clone();
    column.forEachValue(
        counts,
        known,
        (value, sum, cut) -> {
          Vectors.add(below, 1, sum);
          Vectors.add(above, -1, sum);
          if (Math.min(weight(below), weight(above)) > leastRows - TINY) {
            double bits = bits(below) + bits(above);
            if (cuts++ == 0 || bits < bitsAfter - TINY) {
              bitsAfter = bits;
              bestCut = cut;
              weightBelow = weight(below);
            }
          }
        });
    if (cuts > 0) {
      Attribute attribute = column.attribute;
      conditions.add(Condition.between(attribute, Double.NaN, bestCut));
      conditions.add(Condition.between(attribute, bestCut, Double.NaN));
      weights.addAll(List.of(weightBelow, weight(known) - weightBelow));
    }
  }

  static double weight(double[] counts) {
    return counts[counts.length - 1];
  }

  /** The rows' weight times their entropy, which is the sum of each label's binary entropy. */
  static double bits(double[] counts) {
    double weight = weight(counts);
    double whole = logTerm(weight);
    double bits = 0;
    for (int label = 0; label < counts.length - 1; label++) {
      if (counts[label] > TINY) {
        bits += whole - logTerm(counts[label]) - logTerm(weight - counts[label]);
      }
    }
    return bits;
  }

  private static double logTerm(double count) {
    int whole = (int) count;
    boolean isListed = whole == count && whole < OF_WHOLE_COUNTS.length;
    return isListed ? OF_WHOLE_COUNTS[whole] : computedLogTerm(count);
  }

  private static double computedLogTerm(double count) {
    return count < TINY ? 0 : count * StrictMath.log(count) / LOG_2;
  }
}
