package de.bwaldvogel.liblinear;

import java.util.Arrays;

/**
 * The logistic loss of liblinear, computed on packed rows.
 *
 * <p>The solver's vectors have an element for each position in its order of the rows, or for each
 * chosen column. The other columns get a weight of zero, which changes no sum.
 */
final class LogisticLoss extends L2R_LrFunction {
  private final PackedRows packed;
  private final int[] rowAt;
  private final int[] columnAt;
  private final double[] curvature;
  private final double[] perPosition;
  private final double[] perRow;
  private final double[] perColumn;

  /** The longest run of positions whose rows ascend, as they do in the packed matrix. */
  private int runStart;

  private int runEnd;

  LogisticLoss(PackedRows packed, int[] rowAt, int[] columns, double[] signs, Parameter parameter) {
    super(shape(signs, columns.length), parameter, filled(signs.length, parameter.C));
    this.packed = packed;
    this.rowAt = rowAt;
    columnAt = columns.clone();
    for (int place = 0; place < columns.length; place++) {
      if (columns[place] == SharedFeatures.EMPTY) {
        columnAt[place] = packed.width; // The spare element, to which no row adds.
      }
    }
    curvature = new double[rowAt.length];
    perPosition = new double[rowAt.length];
    perRow = new double[rowAt.length + 1];
    perColumn = new double[packed.width + 1];
    findLongestRun();
  }

  private static Problem shape(double[] signs, int columns) {
    Problem shape = new Problem();
    shape.l = signs.length;
    shape.n = columns;
    shape.y = signs;
    return shape;
  }

  private static double[] filled(int length, double value) {
    double[] values = new double[length];
    Arrays.fill(values, value);
    return values;
  }

  private void findLongestRun() {
    int start = 0;
    for (int end = 1; end <= rowAt.length; end++) {
      if (end == rowAt.length || rowAt[end] < rowAt[end - 1]) {
        if (end - start > runEnd - runStart) {
          runStart = start;
          runEnd = end;
        }
        start = end;
      }
    }
  }

  @Override
  void Xv(double[] vector, double[] product) {
    Arrays.fill(perColumn, 0);
    for (int place = 0; place < columnAt.length; place++) {
      perColumn[columnAt[place]] = vector[place];
    }
    Arrays.fill(perRow, 0);
    packed.rows.addProduct(perColumn, perRow);
    for (int position = 0; position < rowAt.length; position++) {
      product[position] = perRow[rowAt[position]];
    }
  }

  @Override
  public void grad(double[] weights, double[] gradient) {
    for (int i = 0; i < rowAt.length; i++) {
      double fit = 1 / (1 + Math.exp(-prob.y[i] * wx[i]));
      curvature[i] = fit * (1 - fit);
      perPosition[i] = C[i] * (fit - 1) * prob.y[i];
    }
    sumRows(packed.columns, perPosition, 0);
    for (int place = 0; place < columnAt.length; place++) {
      gradient[place] = weights[place] + perColumn[columnAt[place]];
    }
  }

  @Override
  public void Hv(double[] direction, double[] product) {
    Xv(direction, perPosition);
    for (int i = 0; i < rowAt.length; i++) {
      perPosition[i] *= C[i] * curvature[i];
    }
    sumRows(packed.columns, perPosition, 0);
    for (int place = 0; place < columnAt.length; place++) {
      product[place] = direction[place] + perColumn[columnAt[place]];
    }
  }

  @Override
  public void get_diag_preconditioner(double[] diagonal) {
    sumRows(packed.squares, curvature, 1);
    for (int place = 0; place < columnAt.length; place++) {
      diagonal[place] = perColumn[columnAt[place]];
    }
  }

  /**
   * Leaves the weighted sum of the rows in perColumn. The longest run goes through the packed
   * matrix, with all other weights at zero. The rows before and after it are added one by one.
   */
  private void sumRows(PackedRows.Transposed matrix, double[] weights, double start) {
    Arrays.fill(perColumn, start);
    for (int position = 0; position < runStart; position++) {
      matrix.addRow(rowAt[position], weights[position], perColumn);
    }
    Arrays.fill(perRow, 0);
    for (int position = runStart; position < runEnd; position++) {
      perRow[rowAt[position]] = weights[position];
    }
    matrix.addRows(perRow, perColumn);
    for (int position = runEnd; position < rowAt.length; position++) {
      matrix.addRow(rowAt[position], weights[position], perColumn);
    }
  }
}
