package mlstrat.mulan;

import java.io.Serializable;
import java.util.function.DoubleSupplier;
import mlstrat.bridge.MacroAuc;
import mlstrat.bridge.MicroAuc;
import mulan.classifier.MultiLabelOutput;
import mulan.evaluation.measure.MacroAUC;
import mulan.evaluation.measure.MacroAverageMeasure;
import mulan.evaluation.measure.MeanAverageInterpolatedPrecision;
import mulan.evaluation.measure.Measure;
import mulan.evaluation.measure.MicroAUC;

/** Stand-ins for those of Mulan's default measures that would end a cross-validation. */
final class MeasureRepairs {
  private MeasureRepairs() {}

  static Measure repair(Measure measure, int labels) {
    if (measure.getClass() == MicroAUC.class) {
      return new MicroAuc(labels);
    }
    if (measure.getClass() == MacroAUC.class) {
      return new MacroAuc(labels);
    }
    if (measure instanceof MeanAverageInterpolatedPrecision) {
      return new UndefinedAsNan(measure);
    }
    return measure;
  }

  /** Interpolated precision throws for a label with no positive row. This gives NaN instead. */
  private static final class UndefinedAsNan implements Measure, MacroAverageMeasure, Serializable {
    private static final long serialVersionUID = 1L;

    private final Measure measure;

    UndefinedAsNan(Measure measure) {
      this.measure = measure;
    }

    @Override
    public double getValue() {
      return orNan(measure::getValue);
    }

    @Override
    public double getValue(int label) {
      return orNan(() -> ((MacroAverageMeasure) measure).getValue(label));
    }

    private static double orNan(DoubleSupplier value) {
      try {
        return value.getAsDouble();
      } catch (ArrayIndexOutOfBoundsException e) {
        return Double.NaN;
      }
    }

    @Override
    public String getName() {
      return measure.getName();
    }

    @Override
    public double getIdealValue() {
      return measure.getIdealValue();
    }

    @Override
    public void update(MultiLabelOutput prediction, boolean[] truth) {
      measure.update(prediction, truth);
    }

    @Override
    public void reset() {
      measure.reset();
    }

    @Override
    public Measure makeCopy() throws Exception {
      return new UndefinedAsNan(measure.makeCopy());
    }

    @Override
    public String toString() {
      return measure.toString();
    }
  }
}
