package mlstrat.bridge;

import java.io.Serializable;
import java.util.Arrays;

/**
 * Confidences with their truth. The area is that of Weka's ThresholdCurve, which takes some hundred
 * bytes for each: too many for all the predictions of a cross-validation.
 */
final class RocCurve implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Confidences positives = new Confidences();
  private final Confidences negatives = new Confidences();

  void add(double confidence, boolean positive) {
    (positive ? positives : negatives).add(confidence);
  }

  void clear() {
    positives.size = 0;
    negatives.size = 0;
  }

  /** The share of (positive, negative) pairs in the right order, a tie as half. NaN with none. */
  double area() {
    Arrays.sort(positives.values, 0, positives.size);
    Arrays.sort(negatives.values, 0, negatives.size);
    double ordered = 0;
    int below = 0;
    int upTo = 0;
    for (int i = 0; i < positives.size; i++) {
      while (below < negatives.size && negatives.values[below] < positives.values[i]) {
        below++;
      }
      while (upTo < negatives.size && negatives.values[upTo] <= positives.values[i]) {
        upTo++;
      }
      ordered += below + (upTo - below) / 2.0;
    }
    return ordered / ((double) positives.size * negatives.size);
  }

  /** The same items, for the measures of precision. */
  Ties ties() {
    return new Ties(
        Arrays.copyOf(positives.values, positives.size),
        Arrays.copyOf(negatives.values, negatives.size));
  }

  private static final class Confidences implements Serializable {
    private static final long serialVersionUID = 1L;

    private double[] values = new double[16];
    private int size;

    void add(double value) {
      if (size == values.length) {
        values = Arrays.copyOf(values, 2 * size);
      }
      values[size++] = value;
    }
  }
}
