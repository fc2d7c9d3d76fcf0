package de.bwaldvogel.liblinear;

import java.util.Arrays;

/** Rows in the three forms that logistic regression multiplies by. */
final class PackedRows {
  final int width;
  final SlicedMatrix rows;
  final Transposed columns;

  /** Each value squared, times the cost. */
  final Transposed squares;

  PackedRows(Feature[][] features, int width, double cost) {
    this.width = width;
    int[][] indices = new int[features.length][];
    double[][] values = new double[features.length][];
    double[][] squared = new double[features.length][];
    for (int row = 0; row < features.length; row++) {
      int length = features[row].length;
      indices[row] = new int[length];
      values[row] = new double[length];
      squared[row] = new double[length];
      for (int i = 0; i < length; i++) {
        double value = features[row][i].getValue();
        indices[row][i] = features[row][i].getIndex() - 1;
        values[row][i] = value;
        squared[row][i] = value * value * cost;
      }
    }
    rows = new SlicedMatrix(indices, values, width);
    columns = new Transposed(indices, values, width);
    if (Arrays.deepEquals(squared, values)) {
      squares = columns;
    } else {
      squares = new Transposed(indices, squared, width);
    }
  }

  /** A matrix whose rows can be summed with weights: all at once, or one by one. */
  static final class Transposed {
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

    /** Both arrays have a spare last element, which among the weights is 0. */
    void addRows(double[] weights, double[] sums) {
      sliced.addProduct(weights, sums);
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
