package mlstrat.learners;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import weka.core.Instance;

/**
 * Rank-SVM (Elisseeff and Weston 2002), reconstructed, with a linear kernel.
 *
 * <p>It minimises half the squared weights plus the cost times the sum of the rows' losses. A row's
 * loss is the mean hinge loss over its pairs of a label that it has and one that it lacks. The bias
 * is a weight like the others, so the dual has only bounds, and coordinate ascent solves it.
 */
@SuppressWarnings("checkstyle:AbbreviationAsWordInName")
public final class RankSVM extends Ranker {
  private static final long serialVersionUID = 1L;
  private static final int MOST_PASSES = 1000;

  /** Measuring the gap takes as long as a pass. */
  private static final int PASSES_BETWEEN_CHECKS = 10;

  private final double cost;
  private final double tolerance;
  private final long seed;
  private Encoder encoder;

  /** By encoded feature and label. */
  private double[][] weights;

  /** Uses the cost 1, the tolerance 0.001 and the seed 0. */
  public RankSVM() {
    this(1, 1e-3, 0);
  }

  /**
   * Sets the options.
   *
   * @param cost how much the losses count against the weights
   * @param tolerance training ends when the objective is within this share of the least, or else
   *     after 1,000 passes
   * @param seed for the order of the rows in each pass
   */
  public RankSVM(double cost, double tolerance, long seed) {
    require(cost > 0 && Double.isFinite(cost), "The cost must be above 0, not " + cost + ".");
    require(tolerance >= 0, "The tolerance must be 0 or more, not " + tolerance + ".");
    this.cost = cost;
    this.tolerance = tolerance;
    this.seed = seed;
  }

  @Override
  void learnScores(Examples examples) throws Exception {
    encoder = new Encoder(examples);
    weights = new double[encoder.encode(examples.rows.get(0)).numAttributes()][numLabels];
    List<Pairs> rows = new ArrayList<>();
    for (int row = 0; row < examples.size(); row++) {
      if (examples.pairs(row) > 0) {
        rows.add(new Pairs(examples, row));
      }
    }
    Random random = new Random(seed);
    for (int pass = 1; pass <= MOST_PASSES; pass++) {
      stopIfInterrupted();
      Collections.shuffle(rows, random);
      rows.forEach(Pairs::improve);
      if (pass % PASSES_BETWEEN_CHECKS == 0 && isSolved(rows)) {
        break;
      }
    }
  }

  /** The least objective lies between the dual's value and the primal's. */
  private boolean isSolved(List<Pairs> rows) {
    double penalty = Arrays.stream(weights).flatMapToDouble(Arrays::stream).map(w -> w * w).sum();
    double primal = penalty / 2 + rows.stream().mapToDouble(Pairs::loss).sum();
    double dual = rows.stream().flatMapToDouble(r -> Arrays.stream(r.alphas)).sum() - penalty / 2;
    return primal - dual <= tolerance * primal;
  }

  @Override
  double[] scores(Instance row) throws Exception {
    return scoresOfEncoded(encoder.encode(row));
  }

  private double[] scoresOfEncoded(Instance features) {
    double[] scores = new double[numLabels];
    for (int place = 0; place < features.numValues(); place++) {
      Vectors.add(scores, features.valueSparse(place), weights[features.index(place)]);
    }
    return scores;
  }

  @Override
  public String globalInfo() {
    return "A linear SVM with a margin between each label that a row has and each that it lacks.";
  }

  /** One row's pairs of labels, and their dual variables. */
  private final class Pairs {
    final Instance features;
    final double squaredLength;
    final int[] relevant;
    final int[] irrelevant;
    final double[] alphas;
    final double bound;

    Pairs(Examples examples, int row) throws Exception {
      features = encoder.encode(examples.rows.get(row));
      squaredLength = Arrays.stream(features.toDoubleArray()).map(x -> x * x).sum();
      relevant = examples.labelsWhere(row, true);
      irrelevant = examples.labelsWhere(row, false);
      alphas = new double[examples.pairs(row)];
      bound = cost * examples.rows.get(row).weight() / alphas.length;
    }

    /** Sets each variable to its best value in turn. The weights follow once, at the end. */
    void improve() {
      double[] scores = scoresOfEncoded(features);
      double[] steps = new double[numLabels];
      boolean moved = false;
      int pair = 0;
      for (int high : relevant) {
        for (int low : irrelevant) {
          double margin = scores[high] - scores[low] + (steps[high] - steps[low]) * squaredLength;
          double free = alphas[pair] + (1 - margin) / (2 * squaredLength);
          double alpha = Math.max(0, Math.min(free, bound));
          moved |= alpha != alphas[pair];
          steps[high] += alpha - alphas[pair];
          steps[low] -= alpha - alphas[pair];
          alphas[pair++] = alpha;
        }
      }
      for (int place = 0; moved && place < features.numValues(); place++) {
        Vectors.add(weights[features.index(place)], features.valueSparse(place), steps);
      }
    }

    double loss() {
      double[] scores = scoresOfEncoded(features);
      double loss = 0;
      for (int high : relevant) {
        for (int low : irrelevant) {
          loss += Math.max(0, 1 - scores[high] + scores[low]);
        }
      }
      return bound * loss;
    }
  }
}
