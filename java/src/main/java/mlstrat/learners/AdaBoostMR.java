package mlstrat.learners;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weka.core.Instance;

/**
 * AdaBoost.MR (Schapire and Singer 2000), reconstructed: boosts stumps so that a row's labels rank
 * above its other labels. The stumps vote 1 or -1. The threshold is predicted as in Rank-SVM.
 */
@SuppressWarnings("checkstyle:AbbreviationAsWordInName")
public final class AdaBoostMR extends Ranker {
  private static final long serialVersionUID = 1L;

  /** A perfect stump would get an infinite say. */
  private static final double GREATEST_EDGE = 1 - 1e-6;

  private final int rounds;
  List<Stump> stumps;
  List<Double> alphas;

  /** The product of the normalisers, which the training rows' ranking loss cannot pass. */
  double lossBound;

  /** Uses 200 rounds. */
  public AdaBoostMR() {
    this(200);
  }

  /** Boosts for this many rounds, or until a stump is perfect or none helps. */
  public AdaBoostMR(int rounds) {
    require(rounds >= 1, "There must be at least 1 round, not " + rounds + ".");
    this.rounds = rounds;
  }

  @Override
  void learnScores(Examples examples) throws InterruptedException {
    stumps = new ArrayList<>();
    alphas = new ArrayList<>();
    lossBound = 1;
    List<Column> columns = examples.columns();
    PairWeights weights = new PairWeights(examples);
    while (stumps.size() < rounds) {
      stopIfInterrupted();
      Stump stump = new Stump(columns, weights.pulls(), new SignVotes());
      double edge = Math.min(stump.merit, GREATEST_EDGE);
      double alpha = StrictMath.log((1 + edge) / (1 - edge)) / 2;
      stumps.add(stump);
      alphas.add(alpha);
      double[][] votes = examples.rows.stream().map(stump::votes).toArray(double[][]::new);
      lossBound *= weights.update(alpha, votes);
      if (edge == GREATEST_EDGE || edge < 1e-12) {
        break;
      }
    }
  }

  @Override
  double[] scores(Instance row) {
    double[] scores = new double[numLabels];
    for (int round = 0; round < stumps.size(); round++) {
      Vectors.add(scores, alphas.get(round), stumps.get(round).votes(row));
    }
    return scores;
  }

  @Override
  public String globalInfo() {
    return "Boosts decision stumps so that a row's labels rank above its other labels.";
  }

  /**
   * Votes 1 or -1. The merit is the edge: the weight of the pairs that the votes order rightly,
   * less that of those ordered wrongly.
   */
  private static final class SignVotes implements Stump.Voting {
    @Override
    public double merit(double[] pulls) {
      double edge = 0;
      for (double pull : pulls) {
        edge += Math.abs(pull);
      }
      return edge;
    }

    @Override
    public double[] votes(double[] pulls) {
      // A sum found by subtraction may be a rounding error where it should be 0.
      return Arrays.stream(pulls).map(p -> Math.abs(p) < 1e-14 ? 0 : Math.signum(p)).toArray();
    }
  }
}
