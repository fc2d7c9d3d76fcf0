package mlstrat.internal;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weka.core.Attribute;
import weka.core.Instances;

/** Adds each row's fold number, from 1, as a nominal attribute. */
public final class FoldAttribute {
  private FoldAttribute() {}

  /** A copy of the data with the attribute. Its values are missing if the assignment is null. */
  public static Instances added(Instances data, int folds, int[] assignment) {
    String name = "fold";
    for (int suffix = 2; data.attribute(name) != null; suffix++) {
      name = "fold" + suffix;
    }
    List<String> numbers =
        IntStream.rangeClosed(1, folds).mapToObj(Integer::toString).collect(Collectors.toList());
    // At the end that MEKA's -C does not count from.
    int position = new MekaRelation(data).labelsAreLast() ? 0 : data.numAttributes();
    Instances result = new Instances(data);
    result.insertAttributeAt(new Attribute(name, numbers), position);
    for (int row = 0; assignment != null && row < assignment.length; row++) {
      result.get(row).setValue(position, assignment[row]);
    }
    return result;
  }
}
