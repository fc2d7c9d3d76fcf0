package mlstrat.mulan;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import mulan.classifier.MultiLabelLearner;
import mulan.classifier.MultiLabelOutput;
import mulan.core.MulanRuntimeException;
import mulan.data.MultiLabelInstances;
import mulan.data.Stratification;
import mulan.evaluation.Evaluation;
import mulan.evaluation.Evaluator;
import mulan.evaluation.MultipleEvaluation;
import mulan.evaluation.measure.Measure;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SerializedObject;

/**
 * Mulan's {@link Evaluator} with stratified folds. Unlike it, this one throws when a fold fails or
 * when a measure needs an output that the learner does not give.
 */
public final class StratifiedEvaluator extends Evaluator {
  private final Stratification stratification;

  /** Uses a {@link Stratifier} with its defaults. */
  public StratifiedEvaluator() {
    this(new Stratifier());
  }

  /** Uses any stratification, Mulan's own included. */
  public StratifiedEvaluator(Stratification stratification) {
    this.stratification = Objects.requireNonNull(stratification, "stratification");
    try {
      Evaluator.class.getMethod("evaluate", MultiLabelLearner.class, MultiLabelInstances.class);
    } catch (NoSuchMethodException e) {
      throw new UnsupportedOperationException(
          "StratifiedEvaluator needs Mulan 1.4.0, which 'mlstrat classpath' includes. With Mulan"
              + " 1.5, get the folds from mlstrat.mulan.Stratifier and evaluate each yourself.");
    }
  }

  /** Sets the seed of the {@link Stratifier}. Other stratifications must be given their own. */
  @Override
  public void setSeed(int seed) {
    if (!(stratification instanceof Stratifier)) {
      throw new UnsupportedOperationException(
          "Give the seed to " + stratification.getClass().getName() + " itself.");
    }
    ((Stratifier) stratification).setSeed(seed);
  }

  @Override
  public MultipleEvaluation crossValidate(
      MultiLabelLearner learner, MultiLabelInstances data, int folds) {
    return run(learner, data, folds, this::evaluate);
  }

  @Override
  public MultipleEvaluation crossValidate(
      MultiLabelLearner learner, MultiLabelInstances data, List<Measure> measures, int folds) {
    Objects.requireNonNull(measures, "measures");
    return run(learner, data, folds, (model, test) -> evaluate(model, test, measures));
  }

  @Override
  public Evaluation evaluate(
      MultiLabelLearner learner, MultiLabelInstances data, List<Measure> measures)
      throws Exception {
    List<Measure> usable = new ArrayList<>();
    // Copies, so that this trial prediction changes no later one.
    Instance row = (Instance) data.getDataSet().firstInstance().copy();
    MultiLabelOutput output = learner.makeCopy().makePrediction(row);
    for (Measure measure : measures) {
      // Mulan would swallow this failure, and the measure would report a perfect score.
      try {
        measure.reset();
        measure.update(output, new boolean[data.getNumLabels()]);
      } catch (RuntimeException e) {
        throw new IllegalArgumentException(
            "'" + measure.getName() + "' cannot score this learner's output: " + e.getMessage(), e);
      }
      usable.add(MeasureRepairs.repair(measure, data.getNumLabels()));
    }
    return super.evaluate(learner, data, usable);
  }

  private interface Scorer {
    Evaluation score(MultiLabelLearner model, MultiLabelInstances test) throws Exception;
  }

  private MultipleEvaluation run(
      MultiLabelLearner learner, MultiLabelInstances data, int folds, Scorer scorer) {
    Objects.requireNonNull(learner, "learner");
    if (folds < 2 || folds > data.getNumInstances()) {
      throw new IllegalArgumentException(
          "Cannot make " + folds + " folds of " + data.getNumInstances() + " rows.");
    }
    // A copy, because Mulan's IterativeStratification empties the data set that it is given.
    List<MultiLabelInstances> parts = Arrays.asList(stratification.stratify(data.clone(), folds));
    int rows = parts.stream().mapToInt(MultiLabelInstances::getNumInstances).sum();
    if (parts.size() != folds || rows != data.getNumInstances()) {
      throw new MulanRuntimeException(
          String.format(
              "The stratification gave %d folds with %d rows, not %d with %d.",
              parts.size(), rows, folds, data.getNumInstances()));
    }
    MultipleEvaluation result = new MultipleEvaluation(data);
    for (int fold = 0; fold < folds; fold++) {
      List<MultiLabelInstances> others = new ArrayList<>(parts);
      MultiLabelInstances test = others.remove(fold);
      try {
        MultiLabelLearner model = learner.makeCopy();
        model.build(join(others, data));
        result.addEvaluation(scorer.score(model, join(List.of(test), data)));
      } catch (Exception e) {
        throw new MulanRuntimeException("Fold " + (fold + 1) + " of " + folds + " failed: " + e, e);
      }
    }
    result.calculateStatistics();
    return result;
  }

  /** The parts' rows under a header of their own, since MultiLabelStacking alters its header. */
  private static MultiLabelInstances join(List<MultiLabelInstances> parts, MultiLabelInstances data)
      throws Exception {
    Instances header = new Instances(parts.get(0).getDataSet(), 0);
    Instances rows = (Instances) new SerializedObject(header).getObject();
    for (MultiLabelInstances part : parts) {
      rows.addAll(part.getDataSet());
    }
    return new MultiLabelInstances(rows, data.getLabelsMetaData().clone());
  }
}
