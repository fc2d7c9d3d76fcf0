package de.bwaldvogel.liblinear;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Trains many models on the same rows, each equal to {@link Linear#train}'s bit for bit.
 *
 * <p>Primal logistic regression spends nearly all its time multiplying the rows by vectors. For
 * that solver the rows are packed once, and liblinear's own Newton method gets faster products. The
 * terms of every sum keep liblinear's order, so the rounding is the same too.
 */
public final class SharedFeatures {
  /** In a choice of columns, a place that holds no value in any row. */
  public static final int EMPTY = -1;

  /** The release whose internals this class uses, and whose arithmetic it repeats. */
  private static final int LIBLINEAR_VERSION = 244;

  private final Problem problem;
  private final Parameter parameter;
  private final BitSet usedColumns = new BitSet();
  private PackedRows packed;

  /** The problem's classes are ignored. */
  public SharedFeatures(Problem problem, Parameter parameter) {
    requireVersion(Linear.class);
    this.problem = problem;
    this.parameter = parameter;
    for (Feature[] row : problem.x) {
      for (Feature feature : row) {
        usedColumns.set(feature.getIndex() - 1);
      }
    }
  }

  /** By reflection, because the compiler would put our own release in place of the constant. */
  static void requireVersion(Class<?> linear) {
    try {
      if (linear.getDeclaredField("VERSION").getInt(null) == LIBLINEAR_VERSION) {
        return;
      }
    } catch (ReflectiveOperationException expected) {
      // Old releases do not say which they are.
    }
    throw new IllegalStateException(
        "the fast learners need liblinear 2.44, and another release comes first on the class path,"
            + " in "
            + linear.getProtectionDomain().getCodeSource().getLocation()
            + ". Remove that one, or give the learner fast=false");
  }

  /** The number of rows. */
  public int size() {
    return problem.l;
  }

  /** Class 1 for these rows, and class 0 for the others. */
  public int[] classesOf(BitSet positives) {
    int[] classes = new int[problem.l];
    positives.stream().forEach(row -> classes[row] = 1);
    return classes;
  }

  /** The model for these classes, of which each row has one, numbered from 0. */
  public Model train(int[] classes) throws InterruptedException {
    return solve(classes, IntStream.range(0, problem.n).toArray());
  }

  /**
   * The model that liblinear trains on rows of only these columns, with its weights put back in
   * the places of the shared columns.
   *
   * @param columns ascending, counted from 0, and with the bias. They may include {@link #EMPTY},
   *     since a column's place decides how liblinear's sums are rounded.
   */
  public Model train(int[] classes, int[] columns) throws InterruptedException {
    int[] chosen = columns.clone();
    int width = 0;
    for (int place = 0; place < chosen.length; place++) {
      if (chosen[place] != EMPTY && usedColumns.get(chosen[place])) {
        width = place + 1;
      } else {
        chosen[place] = EMPTY;
      }
    }
    // Weka tells liblinear of no column after the last one that holds a value.
    chosen = Arrays.copyOf(chosen, width);
    Model model = solve(classes, chosen);
    widen(model, chosen);
    return model;
  }

  private Model solve(int[] classes, int[] columns) throws InterruptedException {
    stopIfAsked();
    boolean plainLogistic =
        parameter.solverType == SolverType.L2R_LR && parameter.getNumWeights() == 0;
    if (plainLogistic && columns.length > 0) {
      return solvePacked(new RowOrder(classes), columns);
    }
    // The clone has a generator of its own, at the start of its sequence.
    return Linear.train(problemOf(classes, columns), parameter.clone());
  }

  private Model solvePacked(RowOrder order, int[] columns) throws InterruptedException {
    Model model = new Model();
    model.solverType = parameter.solverType;
    model.bias = problem.bias;
    model.nr_feature = featuresAmong(columns.length);
    model.nr_class = order.classes.length;
    model.label = order.classes;
    // Two classes need one vector of weights. More are each set against all the others.
    int vectors = model.nr_class == 2 ? 1 : model.nr_class;
    model.w = new double[Math.multiplyExact(columns.length, vectors)];

    PackedRows rows;
    int[] rowAt = order.rows;
    if (vectors > 2 && !order.hasLongRun()) {
      // Packing the rows again, in this order, pays when it serves several vectors.
      Feature[][] sorted = new Feature[problem.l][];
      Arrays.setAll(sorted, position -> problem.x[order.rows[position]]);
      rows = new PackedRows(sorted, problem.n, parameter.C);
      rowAt = IntStream.range(0, problem.l).toArray();
    } else {
      if (packed == null) {
        packed = new PackedRows(problem.x, problem.n, parameter.C);
      }
      rows = packed;
    }

    for (int vector = 0; vector < vectors; vector++) {
      stopIfAsked();
      double[] signs = order.signsFor(vector);
      int positives = order.sizeOf(vector);
      int minority = Math.min(positives, problem.l - positives);
      double tolerance = parameter.eps * Math.max(minority, 1) / problem.l;
      double[] weights = new double[columns.length];
      LogisticLoss loss = new LogisticLoss(rows, rowAt, columns, signs, parameter);
      new Newton(loss, tolerance, parameter.max_iters).newton(weights);
      for (int place = 0; place < weights.length; place++) {
        model.w[place * vectors + vector] = weights[place];
      }
    }
    return model;
  }

  private Problem problemOf(int[] classes, int[] columns) {
    Problem chosen = new Problem();
    chosen.l = problem.l;
    chosen.n = columns.length;
    chosen.bias = problem.bias;
    chosen.y = Arrays.stream(classes).asDoubleStream().toArray();
    boolean allColumns = Arrays.equals(columns, IntStream.range(0, problem.n).toArray());
    chosen.x = allColumns ? problem.x : rowsOf(columns);
    return chosen;
  }

  private Feature[][] rowsOf(int[] columns) {
    // liblinear counts from 1, so 0 marks a column that is left out.
    int[] newIndex = new int[problem.n];
    for (int place = 0; place < columns.length; place++) {
      if (columns[place] != EMPTY) {
        newIndex[columns[place]] = place + 1;
      }
    }
    Feature[][] rows = new Feature[problem.l][];
    for (int row = 0; row < problem.l; row++) {
      List<Feature> kept = new ArrayList<>(problem.x[row].length);
      for (Feature feature : problem.x[row]) {
        int index = newIndex[feature.getIndex() - 1];
        if (index > 0) {
          kept.add(new FeatureNode(index, feature.getValue()));
        }
      }
      rows[row] = kept.toArray(new Feature[0]);
    }
    return rows;
  }

  /** Renumbers a model of these columns, so that it reads whole rows. */
  private void widen(Model model, int[] columns) {
    int vectors = model.w.length / columns.length;
    int width = columns[columns.length - 1] + 1;
    double[] weights = new double[width * vectors];
    for (int place = 0; place < columns.length; place++) {
      if (columns[place] != EMPTY) {
        System.arraycopy(model.w, place * vectors, weights, columns[place] * vectors, vectors);
      }
    }
    model.w = weights;
    model.nr_feature = featuresAmong(width);
  }

  private int featuresAmong(int columns) {
    return problem.bias >= 0 ? columns - 1 : columns;
  }

  private static void stopIfAsked() throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
  }
}
