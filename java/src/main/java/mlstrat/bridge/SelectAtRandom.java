package mlstrat.bridge;

import java.util.List;
import java.util.Random;
import java.util.function.ToIntFunction;
import weka.core.Instances;

/** Keeps any label of each row. Mulan's own has no seed, and fails on a row with no label. */
public final class SelectAtRandom extends SelectOne {
  private static final long serialVersionUID = 1L;

  private final int seed;

  /** One seed always keeps the same labels of the same rows. */
  public SelectAtRandom(int seed) {
    this.seed = seed;
  }

  @Override
  ToIntFunction<List<Integer>> chooser(Instances rows, int[] labels) {
    Random random = new Random(seed);
    return present -> present.get(random.nextInt(present.size()));
  }
}
