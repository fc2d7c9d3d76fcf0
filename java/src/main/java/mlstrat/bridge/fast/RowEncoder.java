package mlstrat.bridge.fast;

import de.bwaldvogel.liblinear.Feature;
import de.bwaldvogel.liblinear.FeatureNode;
import de.bwaldvogel.liblinear.Linear;
import de.bwaldvogel.liblinear.Model;
import de.bwaldvogel.liblinear.Problem;
import de.bwaldvogel.liblinear.SharedFeatures;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import weka.classifiers.Classifier;
import weka.classifiers.functions.LibLINEAR;
import weka.core.Instance;
import weka.core.Instances;

/**
 * Weka's LibLINEAR, run for its filters: it keeps the feature vectors meant for the solver.
 *
 * <p>Mulan has LibLINEAR replace missing values, encode nominal attributes and normalise once for
 * each model, in training and for every test row. None of that depends on the class. Here the same
 * filters run once, and all models share the vectors that come out of them.
 */
public class RowEncoder extends LibLINEAR {
  private static final long serialVersionUID = 1L;

  private transient Problem problem;
  private transient Feature[] lastRow;

  /** Takes a LibLINEAR's options, and learns the filters from rows with a binary class, last. */
  public SharedFeatures fit(Classifier base, Instances train) throws Exception {
    setOptions(((LibLINEAR) base).getOptions());
    // The base itself checks the data, so that a refusal names a class that the user knows.
    base.getCapabilities().testWithFail(train);
    setDoNotCheckCapabilities(true);
    buildClassifier(train);
    SharedFeatures features = new SharedFeatures(problem, getParameters());
    problem = null;
    return features;
  }

  /** A row with the attributes of the training rows, as liblinear gets it. */
  public Feature[] encode(Instance row) throws Exception {
    distributionForInstance(row);
    return lastRow;
  }

  /** What LibLINEAR would give for an encoded row, if it held this model. */
  public double[] distribution(Model model, Feature[] row, int classCount) {
    double[] distribution = new double[classCount];
    if (getProbabilityEstimates()) {
      double[] estimates = new double[classCount];
      Linear.predictProbability(model, row, estimates);
      int[] classes = model.getLabels();
      for (int i = 0; i < classes.length; i++) {
        distribution[classes[i]] = estimates[i];
      }
    } else {
      distribution[(int) Linear.predict(model, row)] = 1;
    }
    return distribution;
  }

  /** The number of encoded columns, the class's empty one among them. The bias comes next. */
  int width() {
    return m_Header.numAttributes();
  }

  /** A title, and the terms of a model's score for one class, the largest weights first. */
  public String describe(String title, Model model, int target) {
    int[] classes = model.getLabels();
    if (classes.length == 1) {
      String rows = classes[0] == target ? "every" : "no";
      return title + ":\n  in " + rows + " training row\n\n";
    }
    double[] weights = weightsFor(model, target);
    StringBuilder text = new StringBuilder(title).append(":\n");
    List<Integer> columns = new ArrayList<>();
    for (int column = 0; column < weights.length; column++) {
      if (column == width()) {
        text.append(String.format(Locale.ROOT, "  %+.4g\n", weights[column] * getBias()));
      } else if (weights[column] != 0) {
        columns.add(column);
      }
    }
    columns.sort(Comparator.comparingDouble(column -> -Math.abs(weights[column])));
    String scaled = getNormalize() ? "(normalized) " : "";
    for (int column : columns) {
      String name = scaled + m_Header.attribute(column).name();
      text.append(String.format(Locale.ROOT, "  %+.4g * %s\n", weights[column], name));
    }
    return text.append('\n').toString();
  }

  /** The first lines of a learner's text, which say how to read what {@link #describe} gives. */
  public String heading(String learner, String scored) {
    return learner
        + " over LibLINEAR "
        + String.join(" ", getOptions())
        + "\nThe terms under each "
        + scored
        + " add up to its score. A higher score speaks for it.\n\n";
  }

  private static double[] weightsFor(Model model, int target) {
    int[] classes = model.getLabels();
    int group = 0;
    while (classes[group] != target) {
      group++;
    }
    double[] all = model.getFeatureWeights();
    int columns = model.getNrFeature() + (model.getBias() >= 0 ? 1 : 0);
    int vectors = all.length / columns;
    double[] weights = new double[columns];
    for (int column = 0; column < columns; column++) {
      if (vectors > 1) {
        weights[column] = all[column * vectors + group];
      } else {
        // The one vector of two classes speaks for the class that came first.
        weights[column] = group == 0 ? all[column] : -all[column];
      }
    }
    return weights;
  }

  /** Leaves LibLINEAR an empty row of each class to train on, which still checks its options. */
  @Override
  protected Problem getProblem(FeatureNode[][] rows, double[] classes, int width) {
    problem = super.getProblem(rows, classes, width);
    double[] eachClass = new double[Math.max(2, m_Weight.length)];
    Arrays.setAll(eachClass, number -> number);
    return super.getProblem(new FeatureNode[eachClass.length][0], eachClass, width);
  }

  @Override
  protected FeatureNode[] instanceToArray(Instance instance) throws Exception {
    FeatureNode[] row = super.instanceToArray(instance);
    lastRow = row;
    return row;
  }
}
