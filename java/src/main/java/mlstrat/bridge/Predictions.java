package mlstrat.bridge;

import java.util.Arrays;
import java.util.List;
import mulan.classifier.MultiLabelOutput;

/** What a learner predicted for some rows, as arrays with a column per label. */
public final class Predictions {
  private final List<MultiLabelOutput> outputs;

  Predictions(List<MultiLabelOutput> outputs) {
    outputs.forEach(Predictions::check);
    this.outputs = outputs;
  }

  private static void check(MultiLabelOutput output) {
    if (output == null) {
      throw new IllegalStateException("the learner gave no prediction for a test row");
    }
    if (output.hasConfidences() && Arrays.stream(output.getConfidences()).anyMatch(Double::isNaN)) {
      throw new IllegalStateException(
          "the learner gave NaN as a confidence; it may not handle missing values");
    }
  }

  /** Null if the learner gives no bipartition. */
  public boolean[][] bipartition() {
    return outputs.stream().allMatch(MultiLabelOutput::hasBipartition)
        ? outputs.stream().map(MultiLabelOutput::getBipartition).toArray(boolean[][]::new)
        : null;
  }

  /** Null if the learner gives no ranking. */
  public int[][] ranking() {
    return outputs.stream().allMatch(MultiLabelOutput::hasRanking)
        ? outputs.stream().map(MultiLabelOutput::getRanking).toArray(int[][]::new)
        : null;
  }

  /** Null if the learner gives no confidences. */
  public double[][] confidences() {
    return outputs.stream().allMatch(MultiLabelOutput::hasConfidences)
        ? outputs.stream().map(MultiLabelOutput::getConfidences).toArray(double[][]::new)
        : null;
  }
}
