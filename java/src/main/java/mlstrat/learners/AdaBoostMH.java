package mlstrat.learners;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import mulan.classifier.MultiLabelOutput;
import weka.core.Instance;

/**
 * AdaBoost.MH with real-valued votes (Schapire and Singer 2000), reconstructed: boosts stumps to
 * lower the Hamming loss. A label is predicted if the sum of its votes is not negative.
 *
 * <p>Mulan's class of this name boosts stumps that test either the label or a feature, and never
 * both, so it often predicts the same for every row.
 */
@SuppressWarnings("checkstyle:AbbreviationAsWordInName")
public final class AdaBoostMH extends Learner {
  private static final long serialVersionUID = 1L;

  private final int rounds;
  List<Stump> stumps;

  /** The product of the normalisers, which the training rows' Hamming loss cannot pass. */
  double lossBound;

  /** Uses 200 rounds. */
  public AdaBoostMH() {
    this(200);
  }

  /** Boosts for this many rounds. */
  public AdaBoostMH(int rounds) {
    require(rounds >= 1, "There must be at least 1 round, not " + rounds + ".");
    this.rounds = rounds;
  }

  @Override
  void learn(Examples examples) throws InterruptedException {
    // A row has two places for each label. Its weight stands in the first if it has the label.
    double[][] weights = new double[examples.size()][2 * numLabels];
    for (int row = 0; row < weights.length; row++) {
      for (int label = 0; label < numLabels; label++) {
        int place = examples.labels[row][label] ? 2 * label : 2 * label + 1;
        weights[row][place] = examples.rows.get(row).weight();
      }
    }
    RealVotes voting = new RealVotes(1 / normalize(weights));
    List<Column> columns = examples.columns();
    stumps = new ArrayList<>();
    lossBound = 1;
    while (stumps.size() < rounds) {
      stopIfInterrupted();
      Stump stump = new Stump(columns, weights, voting);
      stumps.add(stump);
      for (int row = 0; row < weights.length; row++) {
        double[] votes = stump.votes(examples.rows.get(row));
        for (int label = 0; label < numLabels; label++) {
          if (examples.labels[row][label]) {
            weights[row][2 * label] *= StrictMath.exp(-votes[label]);
          } else {
            weights[row][2 * label + 1] *= StrictMath.exp(votes[label]);
          }
        }
      }
      lossBound *= normalize(weights);
    }
  }

  /** Makes the weights sum to 1, and returns what they summed to. */
  private static double normalize(double[][] weights) {
    double total = Arrays.stream(Vectors.sum(weights, weights[0].length)).sum();
    for (double[] ofRow : weights) {
      Arrays.setAll(ofRow, place -> ofRow[place] / total);
    }
    return total;
  }

  double[] scores(Instance row) {
    double[] scores = new double[numLabels];
    stumps.forEach(stump -> Vectors.add(scores, 1, stump.votes(row)));
    return scores;
  }

  @Override
  protected MultiLabelOutput makePredictionInternal(Instance row) {
    return new MultiLabelOutput(Arrays.stream(scores(row)).map(Ranker::confidence).toArray(), 0.5);
  }

  @Override
  public String globalInfo() {
    return "Boosts decision stumps to lower the Hamming loss.";
  }

  /** The best stump has the least normaliser, and votes half the logarithm of a label's odds. */
  private static final class RealVotes implements Stump.Voting {
    /** Sums are found by subtraction, and a square root would magnify their rounding errors. */
    private static final double NO_WEIGHT = 1e-14;

    /** Added to both weights, so that no vote is infinite. */
    private final double smoothing;

    RealVotes(double smoothing) {
      this.smoothing = smoothing;
    }

    @Override
    public double merit(double[] sum) {
      double normalizer = 0;
      for (int place = 0; place < sum.length; place += 2) {
        if (sum[place] > NO_WEIGHT && sum[place + 1] > NO_WEIGHT) {
          normalizer += 2 * Math.sqrt(sum[place] * sum[place + 1]);
        }
      }
      return -normalizer;
    }

    @Override
    public double[] votes(double[] sum) {
      double[] votes = new double[sum.length / 2];
      for (int label = 0; label < votes.length; label++) {
        double having = Math.max(sum[2 * label], 0) + smoothing;
        double lacking = Math.max(sum[2 * label + 1], 0) + smoothing;
        votes[label] = StrictMath.log(having / lacking) / 2;
      }
      return votes;
    }
  }
}
