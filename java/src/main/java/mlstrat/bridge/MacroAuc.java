package mlstrat.bridge;

import java.util.Arrays;
import mulan.evaluation.measure.MacroAUC;
import weka.core.Utils;

/** Mulan's macro-averaged AUC. The original calls a method that Weka no longer has. */
public final class MacroAuc extends MacroAUC {
  private static final long serialVersionUID = 2L;

  private final RocCurve[] curves;

  /** A measure for data with this many labels. */
  public MacroAuc(int numLabels) {
    super(numLabels);
    curves = new RocCurve[numLabels];
    reset();
  }

  @Override
  protected void updateConfidence(double[] confidences, boolean[] truth) {
    for (int label = 0; label < numOfLabels; label++) {
      curves[label].add(confidences[label], truth[label]);
    }
  }

  @Override
  public void reset() {
    Arrays.setAll(curves, label -> new RocCurve());
  }

  @Override
  public double getValue() {
    return Utils.mean(Arrays.stream(curves).mapToDouble(RocCurve::area).toArray());
  }

  @Override
  public double getValue(int labelIndex) {
    return curves[labelIndex].area();
  }
}
