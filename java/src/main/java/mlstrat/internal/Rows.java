package mlstrat.internal;

import weka.core.Instances;

/** Copies the rows of one part, or of all the others, in their original order. */
public final class Rows {
  private Rows() {}

  /** The part's rows. */
  public static Instances inPart(Instances data, int[] assignment, int part) {
    return select(data, assignment, part, true);
  }

  /** All other rows. */
  public static Instances outsidePart(Instances data, int[] assignment, int part) {
    return select(data, assignment, part, false);
  }

  private static Instances select(Instances data, int[] assignment, int part, boolean inside) {
    Instances rows = new Instances(data, 0);
    for (int row = 0; row < assignment.length; row++) {
      if ((assignment[row] == part) == inside) {
        rows.add(data.get(row));
      }
    }
    return rows;
  }
}
