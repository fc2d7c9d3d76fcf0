package mlstrat.learners;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;
import mulan.classifier.MultiLabelOutput;
import weka.core.Instance;
import weka.core.matrix.LinearRegression;
import weka.core.matrix.Matrix;

/**
 * A learner whose scores only order a row's labels. A linear regression on the scores predicts the
 * row's threshold, and a confidence grows from 0.5 with the score's distance above it.
 */
abstract class Ranker extends Learner {
  private static final long serialVersionUID = 1L;

  /** The scores can be linearly dependent: those of Rank-SVM sum to 0. */
  private static final double RIDGE = 1e-3;

  /** One for each label's score, and last the intercept. */
  private double[] thresholdWeights;

  abstract void learnScores(Examples examples) throws Exception;

  abstract double[] scores(Instance row) throws Exception;

  @Override
  final void learn(Examples examples) throws Exception {
    learnScores(examples);
    Matrix inputs = new Matrix(examples.size(), numLabels + 1);
    Matrix targets = new Matrix(examples.size(), 1);
    for (int row = 0; row < examples.size(); row++) {
      stopIfInterrupted();
      double[] scores = scores(examples.rows.get(row));
      double root = Math.sqrt(examples.rows.get(row).weight());
      Vectors.add(inputs.getArray()[row], root, withIntercept(scores));
      targets.set(row, 0, root * bestThreshold(scores, examples.labels[row]));
    }
    thresholdWeights = new LinearRegression(inputs, targets, RIDGE).getCoefficients();
  }

  /** The middle of the gap between scores that leaves the fewest labels on the wrong side. */
  static double bestThreshold(double[] scores, boolean[] labels) {
    Integer[] order = IntStream.range(0, scores.length).boxed().toArray(Integer[]::new);
    Arrays.sort(order, Comparator.comparingDouble(label -> -scores[label]));
    // Beyond the highest and the lowest score, a gap is as wide as Rank-SVM's margin.
    double best = scores[order[0]] + 0.5;
    for (int place = 0, gained = 0, most = 0; place < order.length; place++) {
      double score = scores[order[place]];
      double next = place + 1 < order.length ? scores[order[place + 1]] : score - 1;
      gained += labels[order[place]] ? 1 : -1;
      if (gained > most && next < score) {
        most = gained;
        best = (score + next) / 2;
      }
    }
    return best;
  }

  @Override
  protected final MultiLabelOutput makePredictionInternal(Instance row) throws Exception {
    double[] scores = scores(row);
    double[] inputs = withIntercept(scores);
    double threshold =
        IntStream.range(0, inputs.length).mapToDouble(i -> inputs[i] * thresholdWeights[i]).sum();
    return new MultiLabelOutput(
        Arrays.stream(scores).map(score -> confidence(score - threshold)).toArray(), 0.5);
  }

  /** The logistic function would round far scores to 0 or 1, and so lose their order. */
  static double confidence(double aboveThreshold) {
    return 0.5 + 0.5 * aboveThreshold / (1 + Math.abs(aboveThreshold));
  }

  private static double[] withIntercept(double[] scores) {
    double[] inputs = Arrays.copyOf(scores, scores.length + 1);
    inputs[scores.length] = 1;
    return inputs;
  }
}
