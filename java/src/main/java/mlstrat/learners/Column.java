package mlstrat.learners;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;
import weka.core.Attribute;

/** A feature's rows in the order of their values. Zeros are not listed, so sparse data is cheap. */
final class Column {
  /** Stands in the order for all the rows whose value is 0. */
  private static final int ZEROS = -1;

  final Attribute attribute;
  private final int[] rows;
  private final double[] values;
  private final int[] missing;

  interface Visitor {
    /** Gets the sum over the rows of a value, and a bound that parts it from the next, or NaN. */
    void visit(double value, double[] sum, double cut);
  }

  private Column(Attribute attribute, int[] rows, double[] values, int[] missing) {
    this.attribute = attribute;
    this.rows = rows;
    this.values = values;
    this.missing = missing;
  }

  static Column of(Attribute attribute, double[] cells) {
    int[] missing = IntStream.range(0, cells.length).filter(r -> Double.isNaN(cells[r])).toArray();
    boolean hasZeros = Arrays.stream(cells).anyMatch(cell -> cell == 0);
    int[] rows =
        IntStream.range(hasZeros ? ZEROS : 0, cells.length)
            .filter(row -> row == ZEROS || Math.abs(cells[row]) > 0)
            .boxed()
            .sorted(Comparator.comparingDouble(row -> row == ZEROS ? 0 : cells[row]))
            .mapToInt(Integer::intValue)
            .toArray();
    double[] values = Arrays.stream(rows).mapToDouble(r -> r == ZEROS ? 0 : cells[r]).toArray();
    return new Column(attribute, rows, values, missing);
  }

  /** This column for the rows whose vectors are not null, of which there are {@code count}. */
  Column within(double[][] vectors, int count) {
    int[] absent = Arrays.stream(missing).filter(row -> vectors[row] != null).toArray();
    long listed = Arrays.stream(rows).filter(row -> row != ZEROS && vectors[row] != null).count();
    boolean hasZeros = listed + absent.length < count;
    int[] keptRows = new int[(int) listed + (hasZeros ? 1 : 0)];
    double[] keptValues = new double[keptRows.length];
    for (int place = 0, kept = 0; place < rows.length; place++) {
      if (rows[place] == ZEROS ? hasZeros : vectors[rows[place]] != null) {
        keptRows[kept] = rows[place];
        keptValues[kept++] = values[place];
      }
    }
    return new Column(attribute, keptRows, keptValues, absent);
  }

  boolean isConstant() {
    return rows.length == 0 || values[0] == values[rows.length - 1];
  }

  /** The sum of the vectors of the rows that have a value, given that of all rows. */
  double[] known(double[][] vectors, double[] total) {
    double[] known = total.clone();
    for (int row : missing) {
      Vectors.add(known, -1, vectors[row]);
    }
    return known;
  }

  /** Visits the distinct values in ascending order. The array of sums is used again. */
  void forEachValue(double[][] vectors, double[] known, Visitor visitor) {
    double[] sum = new double[known.length];
    for (int place = 0; place < rows.length; place++) {
      Vectors.add(sum, 1, rows[place] == ZEROS ? ofZeros(vectors, known) : vectors[rows[place]]);
      double next = place + 1 < rows.length ? values[place + 1] : Double.NaN;
      if (next != values[place]) {
        double middle = values[place] / 2 + next / 2;
        boolean parts = middle < next || Double.isNaN(next);
        visitor.visit(values[place], sum, parts ? middle : values[place]);
        Arrays.fill(sum, 0);
      }
    }
  }

  private double[] ofZeros(double[][] vectors, double[] known) {
    double[] rest = known.clone();
    for (int row : rows) {
      if (row != ZEROS) {
        Vectors.add(rest, -1, vectors[row]);
      }
    }
    return rest;
  }
}
