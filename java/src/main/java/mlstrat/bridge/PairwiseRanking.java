package mlstrat.bridge;

import mulan.classifier.MultiLabelOutput;
import mulan.classifier.transformation.CalibratedLabelRanking;
import weka.classifiers.Classifier;
import weka.core.Instance;

/**
 * Ranking by pairwise comparison (RPC). A label's confidence is the share of its contests with the
 * other labels that it wins.
 *
 * <p>Mulan has it only within calibrated label ranking, where each label also meets a virtual one.
 * This takes those votes out again.
 */
public final class PairwiseRanking extends CalibratedLabelRanking {
  private static final long serialVersionUID = 1L;

  /** Trains a copy of the classifier per pair of labels, on the rows that have only one of them. */
  public PairwiseRanking(Classifier classifier) {
    super(classifier);
  }

  @Override
  protected MultiLabelOutput makePredictionInternal(Instance instance) throws Exception {
    double[] calibrated = super.makePredictionInternal(instance).getConfidences();
    boolean[] beatsVirtual = virtualLabelModels.makePrediction(instance).getBipartition();
    double[] shares = new double[numLabels];
    for (int label = 0; label < numLabels; label++) {
      double votes = Math.rint(calibrated[label] * numLabels) - (beatsVirtual[label] ? 1 : 0);
      shares[label] = votes / (numLabels - 1);
    }
    return new MultiLabelOutput(shares);
  }
}
