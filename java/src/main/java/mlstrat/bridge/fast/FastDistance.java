package mlstrat.bridge.fast;

import weka.core.Attribute;
import weka.core.EuclideanDistance;
import weka.core.Instance;
import weka.core.neighboursearch.PerformanceStats;

/**
 * Weka's Euclidean distance, for a search that asks for one row's distance from each training row
 * in turn. At the first question it computes them all, and then it hands them out.
 *
 * <p>The search itself stays Weka's, and so does its choice among tied neighbours. Weka computes
 * any distance that is asked for out of turn.
 */
public final class FastDistance extends EuclideanDistance {
  private static final long serialVersionUID = 1L;

  private transient DistanceColumns columns;
  private transient Scan scan;

  @Override
  protected void invalidate() {
    super.invalidate();
    columns = null;
    scan = null;
  }

  /** A row that widens the ranges changes every normalised value. */
  @Override
  public void updateRanges(Instance row, int attributes, double[][] ranges) {
    super.updateRanges(row, attributes, ranges);
    columns = null;
    scan = null;
  }

  /** Squared, as Weka's is. One above the cut-off is given in full, which the search allows. */
  @Override
  public double distance(Instance target, Instance row, double cutOff, PerformanceStats stats) {
    // Another thread may replace the field, so the scan is read once and knows its target.
    Scan current = scan;
    if (current == null || !current.advanceTo(target, row)) {
      current = startScan(target, row);
      if (current == null) {
        return super.distance(target, row, cutOff, stats);
      }
      scan = current;
    }
    return current.distances[current.position];
  }

  /** Null unless a search begins at this row, and the columns can give its distances. */
  private Scan startScan(Instance target, Instance row) {
    if (getDontNormalize()) {
      return null;
    }
    DistanceColumns prepared = prepared();
    Scan started = new Scan(prepared.rows, target);
    if (!started.advanceTo(target, row)) {
      return null;
    }
    started.distances = prepared.squaredDistances(target);
    return started.distances == null ? null : started;
  }

  private DistanceColumns prepared() {
    validate();
    if (columns == null) {
      boolean[] counted = new boolean[m_Data.numAttributes()];
      for (int index = 0; index < counted.length; index++) {
        // Weka gives dates and texts no distance.
        int type = m_Data.attribute(index).type();
        boolean measurable = type == Attribute.NUMERIC || type == Attribute.NOMINAL;
        counted[index] = measurable && m_ActiveIndices[index] && index != m_Data.classIndex();
      }
      columns = new DistanceColumns(m_Data, counted, this::norm);
    }
    return columns;
  }

  /** One target's way through the training rows. */
  private static final class Scan {
    private final Instance[] rows;
    private final Instance target;
    private double[] distances;
    private int position = -1;

    Scan(Instance[] rows, Instance target) {
      this.rows = rows;
      this.target = target;
    }

    /** Whether this pair is the next in turn. The search passes over the target's own row. */
    boolean advanceTo(Instance askedTarget, Instance row) {
      int next = position + 1;
      if (next < rows.length && rows[next] == target) {
        next++;
      }
      if (askedTarget != target || next == rows.length || rows[next] != row) {
        return false;
      }
      position = next;
      return true;
    }
  }
}
