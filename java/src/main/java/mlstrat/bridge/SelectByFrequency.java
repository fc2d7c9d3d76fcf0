package mlstrat.bridge;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToIntFunction;
import weka.core.Instances;

/**
 * Keeps the commonest or the rarest label of each row.
 *
 * <p>Mulan's own takes the first label for a candidate in every row, whether or not it is there.
 */
public final class SelectByFrequency extends SelectOne {
  private static final long serialVersionUID = 1L;

  private final boolean commonest;

  /** Of equally frequent labels, the first is kept. */
  public SelectByFrequency(boolean commonest) {
    this.commonest = commonest;
  }

  @Override
  ToIntFunction<List<Integer>> chooser(Instances rows, int[] labels) {
    int[] counts = new int[rows.numAttributes()];
    rows.forEach(row -> labelsOf(row, labels).forEach(label -> counts[label]++));
    Comparator<Integer> byCount = Comparator.comparingInt(label -> counts[label]);
    if (commonest) {
      return present -> Collections.max(present, byCount);
    }
    return present -> Collections.min(present, byCount);
  }
}
