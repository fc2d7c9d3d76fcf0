package mlstrat.bridge;

import java.util.stream.IntStream;
import mulan.evaluation.measure.MacroAUC;
import weka.core.Utils;

/** Mulan's macro-averaged AUC. The original calls a method that Weka no longer has. */
public final class MacroAuc extends MacroAUC {
  private static final long serialVersionUID = 1L;

  /** A measure for data with this many labels. */
  public MacroAuc(int numLabels) {
    super(numLabels);
  }

  @Override
  public double getValue() {
    return Utils.mean(IntStream.range(0, numOfLabels).mapToDouble(this::getValue).toArray());
  }

  @Override
  public double getValue(int labelIndex) {
    return MicroAuc.area(m_Predictions[labelIndex]);
  }
}
