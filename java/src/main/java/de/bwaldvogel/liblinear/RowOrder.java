package de.bwaldvogel.liblinear;

import java.util.Arrays;

/** The order in which liblinear puts the rows: class by class, as the classes first appear. */
final class RowOrder {
  /** The classes, in that order. */
  final int[] classes;

  /** The row at each position. */
  final int[] rows;

  /** The first position of each class, and then the number of rows. */
  private final int[] starts;

  RowOrder(int[] classOfRow) {
    int[] sizes = new int[Arrays.stream(classOfRow).max().orElse(0) + 1];
    int[] appeared = new int[sizes.length];
    int count = 0;
    for (int rowClass : classOfRow) {
      if (sizes[rowClass] == 0) {
        appeared[count++] = rowClass;
      }
      sizes[rowClass]++;
    }
    classes = Arrays.copyOf(appeared, count);

    starts = new int[count + 1];
    int[] nextPosition = new int[sizes.length];
    for (int group = 0; group < count; group++) {
      nextPosition[classes[group]] = starts[group];
      starts[group + 1] = starts[group] + sizes[classes[group]];
    }
    rows = new int[classOfRow.length];
    for (int row = 0; row < rows.length; row++) {
      rows[nextPosition[classOfRow[row]]++] = row;
    }
  }

  /** The number of rows of {@code classes[group]}. */
  int sizeOf(int group) {
    return starts[group + 1] - starts[group];
  }

  /** For each position, 1 if it is of {@code classes[group]}, and otherwise -1. */
  double[] signsFor(int group) {
    double[] signs = new double[rows.length];
    Arrays.fill(signs, -1);
    Arrays.fill(signs, starts[group], starts[group + 1], 1);
    return signs;
  }

  /** Whether one class, whose rows keep their order, has three quarters of them. */
  boolean hasLongRun() {
    for (int group = 0; group < classes.length; group++) {
      if (sizeOf(group) >= 0.75 * rows.length) {
        return true;
      }
    }
    return false;
  }
}
