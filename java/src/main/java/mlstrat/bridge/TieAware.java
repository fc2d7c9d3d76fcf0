package mlstrat.bridge;

import java.util.Arrays;
import mulan.classifier.MultiLabelOutput;
import mulan.evaluation.measure.RankingMeasureBase;

/**
 * Mulan's measures of order, each under its own name. The originals break ties by position, and
 * these take the mean over all orders of the tied labels or rows.
 * They read only the confidences, since a ranking does not show the ties.
 */
public final class TieAware {
  private TieAware() {}

  private static Ties ties(MultiLabelOutput prediction, boolean[] truth) {
    return Ties.of(prediction.getConfidences(), truth);
  }

  private static RocCurve[] newCurves(int labels) {
    RocCurve[] curves = new RocCurve[labels];
    Arrays.setAll(curves, label -> new RocCurve());
    return curves;
  }

  private static void add(RocCurve[] curves, double[] confidences, boolean[] truth) {
    for (int label = 0; label < curves.length; label++) {
      curves[label].add(confidences[label], truth[label]);
    }
  }

  /** As in Mulan, a row with no label is skipped. */
  public static final class AveragePrecision extends mulan.evaluation.measure.AveragePrecision {
    private static final long serialVersionUID = 1L;

    @Override
    protected void updateInternal(MultiLabelOutput prediction, boolean[] truth) {
      double precision = ties(prediction, truth).averagePrecision();
      if (!Double.isNaN(precision)) {
        sum += precision;
        count++;
      }
    }
  }

  /** The labels that rank above the last relevant one. */
  public static final class Coverage extends mulan.evaluation.measure.Coverage {
    private static final long serialVersionUID = 1L;

    @Override
    protected void updateInternal(MultiLabelOutput prediction, boolean[] truth) {
      sum += ties(prediction, truth).coverage();
      count++;
    }
  }

  /** Whether the first label is irrelevant. */
  public static final class OneError extends mulan.evaluation.measure.OneError {
    private static final long serialVersionUID = 1L;

    @Override
    protected void updateInternal(MultiLabelOutput prediction, boolean[] truth) {
      sum += 1 - ties(prediction, truth).precisionAt(1);
      count++;
    }
  }

  /** Whether any pair of labels is in the wrong order. */
  public static final class IsError extends mulan.evaluation.measure.IsError {
    private static final long serialVersionUID = 1L;

    @Override
    protected void updateInternal(MultiLabelOutput prediction, boolean[] truth) {
      sum += ties(prediction, truth).isError();
      count++;
    }
  }

  /** The pairs of labels in the wrong order. */
  public static final class ErrorSetSize extends mulan.evaluation.measure.ErrorSetSize {
    private static final long serialVersionUID = 1L;

    @Override
    protected void updateInternal(MultiLabelOutput prediction, boolean[] truth) {
      sum += ties(prediction, truth).wrongPairs();
      count++;
    }
  }

  /** The share of the pairs of labels that are in the wrong order. */
  public static final class RankingLoss extends mulan.evaluation.measure.RankingLoss {
    private static final long serialVersionUID = 1L;

    @Override
    protected void updateInternal(MultiLabelOutput prediction, boolean[] truth) {
      sum += ties(prediction, truth).rankingLoss();
      count++;
    }
  }

  /** Each label's average precision over the rows. */
  public static final class MeanAveragePrecision
      extends mulan.evaluation.measure.MeanAveragePrecision {
    private static final long serialVersionUID = 1L;

    private final RocCurve[] curves;

    /** A measure for data with this many labels. */
    public MeanAveragePrecision(int numLabels) {
      super(numLabels);
      curves = newCurves(numLabels);
    }

    @Override
    protected void updateConfidence(double[] confidences, boolean[] truth) {
      add(curves, confidences, truth);
    }

    @Override
    public void reset() {
      Arrays.stream(curves).forEach(RocCurve::clear);
    }

    @Override
    public double getValue(int label) {
      return curves[label].ties().averagePrecision();
    }
  }

  /** Each label's best precision at each level of recall. */
  public static final class MeanAverageInterpolatedPrecision
      extends mulan.evaluation.measure.MeanAverageInterpolatedPrecision {
    private static final long serialVersionUID = 1L;

    private final RocCurve[] curves;
    private final int recallLevels;

    /** A measure for data with this many labels. */
    public MeanAverageInterpolatedPrecision(int numLabels, int recallLevels) {
      super(numLabels, recallLevels);
      curves = newCurves(numLabels);
      this.recallLevels = recallLevels;
    }

    @Override
    protected void updateConfidence(double[] confidences, boolean[] truth) {
      add(curves, confidences, truth);
    }

    @Override
    public void reset() {
      Arrays.stream(curves).forEach(RocCurve::clear);
    }

    @Override
    public double getValue(int label) {
      return curves[label].ties().interpolatedPrecision(recallLevels);
    }
  }

  /** The share of a row's first k labels that are relevant. Mulan has no such measure. */
  public static final class PrecisionAtK extends RankingMeasureBase {
    private static final long serialVersionUID = 1L;

    private final int places;

    /** Looks at this many labels of each row. */
    public PrecisionAtK(int places) {
      this.places = places;
    }

    @Override
    public String getName() {
      return "Precision@" + places;
    }

    @Override
    public double getIdealValue() {
      return 1;
    }

    @Override
    protected void updateInternal(MultiLabelOutput prediction, boolean[] truth) {
      sum += ties(prediction, truth).precisionAt(places);
      count++;
    }

    @Override
    protected void updateRanking(int[] ranking, boolean[] truth) {
      throw new UnsupportedOperationException("a ranking alone does not show the ties");
    }
  }
}
