package mlstrat.mulan;

import java.io.Serializable;
import java.util.Objects;
import mlstrat.SplitException;
import mlstrat.SplitOptions;
import mlstrat.internal.Parts;
import mlstrat.internal.Split;
import mlstrat.internal.Splitter;
import mulan.data.InvalidDataFormatException;
import mulan.data.MultiLabelInstances;
import mulan.data.Stratification;

/**
 * Splits Mulan data with mlstrat-weka's methods, giving the same parts as Python does for that
 * method and seed. The input is never changed, and rows keep their order within each part.
 *
 * <p>A split throws {@link IllegalArgumentException} for faults in the data or the settings, and
 * {@link SplitException} if Python fails or the thread is interrupted.
 */
public final class Stratifier implements Stratification, SplitOptions, Serializable {
  private static final long serialVersionUID = 1L;

  private final Splitter splitter = new Splitter();

  /** Uses the method "optimized" and the seed 0. */
  public Stratifier() {}

  /** Uses a method such as "optimized", "iterative" or "hybrid", and a seed. */
  public Stratifier(String method, long seed) {
    splitter.method = Objects.requireNonNull(method, "method");
    splitter.seed = seed;
  }

  public void setSeed(long seed) {
    splitter.seed = seed;
  }

  @Override
  public Splitter splitter() {
    return splitter;
  }

  /** Returns equal folds. */
  @Override
  public MultiLabelInstances[] stratify(MultiLabelInstances data, int folds) {
    return split(data, Parts.folds(folds));
  }

  /** Returns one part for each of the proportions, which must sum to 1. */
  public MultiLabelInstances[] stratify(MultiLabelInstances data, double[] proportions) {
    return split(data, Parts.proportions(proportions));
  }

  private MultiLabelInstances[] split(MultiLabelInstances data, Parts parts) {
    try {
      Split split =
          splitter.split(
              data.getDataSet(),
              data.getLabelIndices(),
              parts,
              Splitter.STANDARD_ERROR,
              () -> false);
      MultiLabelInstances[] result = new MultiLabelInstances[parts.count()];
      for (int part = 0; part < result.length; part++) {
        result[part] = new MultiLabelInstances(split.inPart(part), data.getLabelsMetaData());
      }
      return result;
    } catch (InvalidDataFormatException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SplitException("The split was interrupted.", e);
    }
  }
}
