package de.bwaldvogel.liblinear;

import java.util.Arrays;
import java.util.BitSet;
import java.util.function.DoubleUnaryOperator;

/**
 * Trains many two-class models on the same rows, each equal to {@link Linear#train}'s bit for bit.
 *
 * <p>Primal logistic regression spends nearly all its time multiplying the rows by vectors. For
 * that solver the rows are packed once, and liblinear's own Newton method gets faster products. The
 * terms of every sum keep liblinear's order, so the rounding is the same too.
 */
public final class SharedFeatures {
  /** The release whose internals this class uses, and whose arithmetic it repeats. */
  private static final int LIBLINEAR_VERSION = 244;

  private final Problem problem;
  private final Parameter parameter;
  private final boolean packed;
  private SlicedMatrix rows;
  private Transposed columns;
  private Transposed squares;

  /** The problem's classes are ignored. */
  public SharedFeatures(Problem problem, Parameter parameter) {
    requireVersion(Linear.class);
    this.problem = problem;
    this.parameter = parameter;
    packed = parameter.solverType == SolverType.L2R_LR && parameter.getNumWeights() == 0;
    if (packed) {
      int[][] indices = new int[problem.l][];
      double[][] values = new double[problem.l][];
      for (int row = 0; row < problem.l; row++) {
        Feature[] features = problem.x[row];
        indices[row] = new int[features.length];
        values[row] = new double[features.length];
        for (int i = 0; i < features.length; i++) {
          indices[row][i] = features[i].getIndex() - 1;
          values[row][i] = features[i].getValue();
        }
      }
      rows = new SlicedMatrix(indices, values, problem.n);
      columns = new Transposed(indices, values, problem.n);
      double[][] squared = map(values, value -> value * value * parameter.C);
      squares =
          Arrays.deepEquals(squared, values)
              ? columns
              : new Transposed(indices, squared, problem.n);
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
        "the fast BR needs liblinear 2.44, and another release comes first on the class path, in "
            + linear.getProtectionDomain().getCodeSource().getLocation()
            + ". Remove that one, or use BR fast=false");
  }

  private static double[][] map(double[][] lines, DoubleUnaryOperator function) {
    double[][] mapped = new double[lines.length][];
    for (int line = 0; line < lines.length; line++) {
      mapped[line] = lines[line].clone();
      for (int i = 0; i < mapped[line].length; i++) {
        mapped[line][i] = function.applyAsDouble(mapped[line][i]);
      }
    }
    return mapped;
  }

  /** The model for these rows as class 1 and the others as class 0. */
  public Model train(BitSet positives) {
    if (!packed) {
      Arrays.setAll(problem.y, row -> positives.get(row) ? 1 : 0);
      // The clone has a generator of its own, at the start of its sequence.
      return Linear.train(problem, parameter.clone());
    }
    // liblinear puts the rows with the first row's class first, and calls that class +1.
    boolean first = positives.get(0);
    int leading = first ? positives.cardinality() : problem.l - positives.cardinality();
    int[] order = new int[problem.l];
    for (int row = 0, front = 0, back = leading; row < problem.l; row++) {
      order[positives.get(row) == first ? front++ : back++] = row;
    }
    Problem signs = new Problem();
    signs.l = problem.l;
    signs.n = problem.n;
    signs.y = new double[problem.l];
    Arrays.setAll(signs.y, position -> position < leading ? 1 : -1);
    double[] costs = new double[problem.l];
    Arrays.fill(costs, parameter.C);

    Model model = new Model();
    model.solverType = parameter.solverType;
    model.bias = problem.bias;
    model.nr_feature = problem.bias >= 0 ? problem.n - 1 : problem.n;
    model.nr_class = leading == problem.l ? 1 : 2;
    model.label = Arrays.copyOf(first ? new int[] {1, 0} : new int[] {0, 1}, model.nr_class);
    model.w = new double[problem.n];
    int minority = Math.min(leading, problem.l - leading);
    double tolerance = parameter.eps * Math.max(minority, 1) / problem.l;
    new Newton(new Objective(signs, costs, order, leading), tolerance, parameter.max_iters)
        .newton(model.w);
    return model;
  }

  /** The logistic loss, whose vectors over rows are in liblinear's order. */
  private final class Objective extends L2R_LrFunction {
    private final int[] order;
    private final int leading;
    private final double[] curvature = new double[problem.l];
    private final double[] perPosition = new double[problem.l];
    private final double[] perRow = new double[problem.l + 1];
    private final double[] perFeature = new double[problem.n + 1];

    Objective(Problem signs, double[] costs, int[] order, int leading) {
      super(signs, parameter, costs);
      this.order = order;
      this.leading = leading;
    }

    @Override
    void Xv(double[] vector, double[] product) {
      System.arraycopy(vector, 0, perFeature, 0, problem.n);
      Arrays.fill(perRow, 0);
      rows.addProduct(perFeature, perRow);
      for (int position = 0; position < order.length; position++) {
        product[position] = perRow[order[position]];
      }
    }

    @Override
    public void grad(double[] weights, double[] gradient) {
      for (int i = 0; i < order.length; i++) {
        double fit = 1 / (1 + Math.exp(-prob.y[i] * wx[i]));
        curvature[i] = fit * (1 - fit);
        perPosition[i] = C[i] * (fit - 1) * prob.y[i];
      }
      sumRows(columns, perPosition, 0);
      for (int j = 0; j < gradient.length; j++) {
        gradient[j] = weights[j] + perFeature[j];
      }
    }

    @Override
    public void Hv(double[] direction, double[] product) {
      Xv(direction, perPosition);
      for (int i = 0; i < order.length; i++) {
        perPosition[i] *= C[i] * curvature[i];
      }
      sumRows(columns, perPosition, 0);
      for (int j = 0; j < product.length; j++) {
        product[j] = direction[j] + perFeature[j];
      }
    }

    @Override
    public void get_diag_preconditioner(double[] diagonal) {
      sumRows(squares, curvature, 1);
      System.arraycopy(perFeature, 0, diagonal, 0, problem.n);
    }

    /**
     * Leaves the weighted sum of the rows in perFeature. The larger class goes through the packed
     * matrix, with the other's weights at zero. The smaller is added row by row, before or after.
     */
    private void sumRows(Transposed matrix, double[] weights, double start) {
      boolean largerLeads = 2 * leading >= order.length;
      Arrays.fill(perFeature, 0, problem.n, start);
      Arrays.fill(perRow, 0);
      int end = largerLeads ? leading : order.length;
      for (int position = largerLeads ? 0 : leading; position < end; position++) {
        perRow[order[position]] = weights[position];
      }
      if (largerLeads) {
        matrix.sliced.addProduct(perRow, perFeature);
      }
      end = largerLeads ? order.length : leading;
      for (int position = largerLeads ? leading : 0; position < end; position++) {
        matrix.addRow(order[position], weights[position], perFeature);
      }
      if (!largerLeads) {
        matrix.sliced.addProduct(perRow, perFeature);
      }
    }
  }

  /** A matrix whose rows can be summed with weights: all at once, or one by one. */
  private static final class Transposed {
    private final int[][] indices;
    private final double[][] values;
    private final SlicedMatrix sliced;

    Transposed(int[][] indices, double[][] values, int width) {
      this.indices = indices;
      this.values = values;
      int[] lengths = new int[width];
      for (int[] row : indices) {
        for (int column : row) {
          lengths[column]++;
        }
      }
      int[][] columnRows = new int[width][];
      double[][] columnValues = new double[width][];
      Arrays.setAll(columnRows, column -> new int[lengths[column]]);
      Arrays.setAll(columnValues, column -> new double[lengths[column]]);
      int[] filled = new int[width];
      for (int row = 0; row < indices.length; row++) {
        for (int i = 0; i < indices[row].length; i++) {
          int column = indices[row][i];
          columnRows[column][filled[column]] = row;
          columnValues[column][filled[column]++] = values[row][i];
        }
      }
      sliced = new SlicedMatrix(columnRows, columnValues, indices.length);
    }

    void addRow(int row, double weight, double[] sums) {
      int[] rowIndices = indices[row];
      double[] rowValues = values[row];
      for (int i = 0; i < rowIndices.length; i++) {
        sums[rowIndices[i]] += weight * rowValues[i];
      }
    }
  }
}
