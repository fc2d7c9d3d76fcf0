package mlstrat.bridge.fast;

import java.util.Arrays;
import java.util.Objects;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;

/**
 * Training rows, normalised once and stored by attribute, for the distance of all from one target.
 *
 * <p>Each row's terms are added in the order of the attributes, as Weka adds them, so they round
 * alike. Where every term is 0 or 1, as in text data, no sum is rounded and any order will do. Then
 * only the attributes in which the target is not zero are visited.
 */
final class DistanceColumns {
  /** Weka's normalisation of a numeric attribute's value. */
  interface Scale {
    double norm(double value, int attribute);
  }

  final Instance[] rows;

  /** Null for an attribute that does not count. */
  private final DistanceColumn[] columns;

  private final boolean finite;

  /** Each row's squared distance from a row of zeros, or null unless every term is 0 or 1. */
  private final double[] fromZeros;

  DistanceColumns(Instances data, boolean[] counted, Scale scale) {
    rows = data.toArray(new Instance[0]);
    int[] stored = new int[counted.length];
    for (Instance row : data) {
      for (int i = 0; i < row.numValues(); i++) {
        if (row.valueSparse(i) != 0) {
          stored[row.index(i)]++;
        }
      }
    }
    columns = new DistanceColumn[counted.length];
    for (int index = 0; index < counted.length; index++) {
      if (counted[index]) {
        Attribute attribute = data.attribute(index);
        columns[index] = new DistanceColumn(attribute, scale, stored[index], rows.length);
      }
    }
    for (int row = 0; row < rows.length; row++) {
      Instance instance = rows[row];
      for (int i = 0; i < instance.numValues(); i++) {
        DistanceColumn column = columns[instance.index(i)];
        if (column != null && instance.valueSparse(i) != 0) {
          column.append(row, instance.valueSparse(i));
        }
      }
    }

    DistanceColumn[] present =
        Arrays.stream(columns).filter(Objects::nonNull).toArray(DistanceColumn[]::new);
    finite = Arrays.stream(present).allMatch(DistanceColumn::isFinite);
    if (Arrays.stream(present).allMatch(DistanceColumn::isWhole)) {
      fromZeros = inOrder(new double[columns.length]);
    } else {
      fromZeros = null;
    }
  }

  /**
   * Null if a normalised value is not finite, as in an attribute that is missing in all rows.
   * Weka's result then depends on which zeros a sparse row stores.
   */
  double[] squaredDistances(Instance target) {
    if (!finite) {
      return null;
    }
    boolean whole = fromZeros != null;
    for (int i = 0; i < target.numValues(); i++) {
      DistanceColumn column = columns[target.index(i)];
      double value = target.valueSparse(i);
      if (column != null && value != 0) {
        if (!column.isFinite(value)) {
          return null;
        }
        whole &= column.isWhole(value);
      }
    }
    return whole ? inAnyOrder(target) : inOrder(target.toDoubleArray());
  }

  private double[] inOrder(double[] target) {
    double[] sums = new double[rows.length];
    double[] spare = new double[rows.length];
    for (int index = 0; index < columns.length; index++) {
      if (columns[index] != null) {
        columns[index].addTerms(target[index], sums, spare);
      }
    }
    return sums;
  }

  private double[] inAnyOrder(Instance target) {
    double[] sums = fromZeros.clone();
    double common = 0;
    for (int i = 0; i < target.numValues(); i++) {
      DistanceColumn column = columns[target.index(i)];
      if (column != null && target.valueSparse(i) != 0) {
        common += column.replaceZero(target.valueSparse(i), sums);
      }
    }
    for (int row = 0; row < rows.length; row++) {
      sums[row] += common;
    }
    return sums;
  }
}
