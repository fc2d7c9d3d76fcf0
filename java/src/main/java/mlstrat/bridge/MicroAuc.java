package mlstrat.bridge;

import java.util.ArrayList;
import mulan.evaluation.measure.MicroAUC;
import weka.classifiers.evaluation.Prediction;
import weka.classifiers.evaluation.ThresholdCurve;

/** Mulan's micro-averaged AUC. The original calls a method that Weka no longer has. */
public final class MicroAuc extends MicroAUC {
  private static final long serialVersionUID = 1L;

  /** A measure for data with this many labels. */
  public MicroAuc(int numLabels) {
    super(numLabels);
  }

  @Override
  public double getValue() {
    return area(all_Predictions);
  }

  /** The area under the ROC curve, or NaN without both a positive and a negative. */
  @SuppressWarnings("unchecked")
  static double area(ArrayList<?> predictions) {
    if (predictions.isEmpty()) {
      return Double.NaN;
    }
    return ThresholdCurve.getROCArea(
        new ThresholdCurve().getCurve((ArrayList<Prediction>) predictions, 1));
  }
}
