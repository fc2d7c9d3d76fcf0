package mlstrat.internal;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;
import weka.core.Instances;

/** Rows that are divided into parts. Every method gives a copy. */
public final class Split {
  private final Instances data;
  final int[] assignment;
  private final Parts parts;

  /** What was read and how well it is balanced, for a log. */
  public final String report;

  Split(Instances data, int[] assignment, Parts parts, String report) {
    this.data = data;
    this.assignment = assignment;
    this.parts = parts;
    this.report = report;
  }

  /** All rows, in their original order. */
  public Instances all() {
    return new Instances(data);
  }

  /** The rows of a part, counted from 0, in their original order. */
  public Instances inPart(int part) {
    return take(rows().filter(row -> assignment[row] == part));
  }

  /** All other rows. */
  public Instances outsidePart(int part) {
    return take(rows().filter(row -> assignment[row] != part));
  }

  /** This split with each row's part in a new attribute. */
  public Split numbered() {
    return new Split(
        FoldAttribute.added(data, parts.count(), assignment), assignment, parts, report);
  }

  /** The parts one after another. Equal folds come larger first, which is how MEKA cuts them. */
  public Instances orderedByPart() {
    int[] sizes = Parts.sizes(assignment);
    Comparator<Integer> order = Comparator.comparing(row -> assignment[row]);
    if (parts.areFolds()) {
      var range = Arrays.stream(sizes).summaryStatistics();
      if (range.getMax() - range.getMin() > 1) {
        throw new IllegalArgumentException(
            "The folds have from "
                + range.getMin()
                + " to "
                + range.getMax()
                + " rows, so MEKA would cut the ordered rows in other places. Use"
                + " StratifiedCrossValidation, or output one fold at a time.");
      }
      order = Comparator.<Integer>comparingInt(row -> -sizes[assignment[row]]).thenComparing(order);
    }
    return take(rows().boxed().sorted(order).mapToInt(Integer::intValue));
  }

  private IntStream rows() {
    return IntStream.range(0, assignment.length);
  }

  private Instances take(IntStream rows) {
    Instances taken = new Instances(data, 0);
    rows.forEachOrdered(row -> taken.add(data.get(row)));
    return taken;
  }
}
