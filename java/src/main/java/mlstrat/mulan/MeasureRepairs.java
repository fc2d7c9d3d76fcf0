package mlstrat.mulan;

import java.io.Serializable;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import mlstrat.bridge.MacroAuc;
import mlstrat.bridge.MicroAuc;
import mulan.classifier.MultiLabelOutput;
import mulan.evaluation.measure.GeometricMeanAverageInterpolatedPrecision;
import mulan.evaluation.measure.GeometricMeanAveragePrecision;
import mulan.evaluation.measure.MacroAUC;
import mulan.evaluation.measure.MacroAverageMeasure;
import mulan.evaluation.measure.MeanAverageInterpolatedPrecision;
import mulan.evaluation.measure.Measure;
import mulan.evaluation.measure.MicroAUC;

/** Stand-ins for those of Mulan's default measures that would throw, or wrongly give 0. */
final class MeasureRepairs {
  private MeasureRepairs() {}

  static Measure repair(Measure measure, int labels) {
    if (measure.getClass() == MicroAUC.class) {
      return new MicroAuc(labels);
    }
    if (measure.getClass() == MacroAUC.class) {
      return new MacroAuc(labels);
    }
    if (measure instanceof MeanAverageInterpolatedPrecision || isGeometric(measure)) {
      return new AveragePrecision(measure, labels);
    }
    return measure;
  }

  private static boolean isGeometric(Measure measure) {
    return measure instanceof GeometricMeanAveragePrecision
        || measure instanceof GeometricMeanAverageInterpolatedPrecision;
  }

  /**
   * Interpolated precision throws for a label with no positive row, and this gives NaN instead. The
   * geometric means multiply, which gives 0 with hundreds of labels, and this adds logarithms.
   */
  private static final class AveragePrecision
      implements Measure, MacroAverageMeasure, Serializable {
    private static final long serialVersionUID = 1L;

    private final Measure measure;
    private final int labels;

    AveragePrecision(Measure measure, int labels) {
      this.measure = measure;
      this.labels = labels;
    }

    @Override
    public double getValue() {
      if (!isGeometric(measure)) {
        return orNan(measure::getValue);
      }
      return Math.exp(
          IntStream.range(0, labels).mapToDouble(this::getValue).map(Math::log).sum() / labels);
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
      return new AveragePrecision(measure.makeCopy(), labels);
    }

    @Override
    public String toString() {
      return String.format("%s: %.4f", getName(), getValue());
    }
  }
}
