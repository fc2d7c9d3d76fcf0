package mlstrat.internal;

import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weka.core.Attribute;
import weka.core.Instances;

/** Adds each row's fold number, from 1, as a nominal attribute. */
public final class FoldAttribute {
  static final String NAME = "fold";

  private FoldAttribute() {}

  /** A copy of the data with the attribute. Its values are missing if the assignment is null. */
  public static Instances added(Instances data, int folds, int[] assignment) {
    String name = NAME;
    for (int suffix = 2; data.attribute(name) != null; suffix++) {
      name = NAME + suffix;
    }
    // At the end that MEKA's -C does not count from.
    int position = new MekaRelation(data).labelsAreLast() ? 0 : data.numAttributes();
    Instances result = new Instances(data);
    result.insertAttributeAt(new Attribute(name, numbers(folds)), position);
    for (int row = 0; assignment != null && row < assignment.length; row++) {
      result.get(row).setValue(position, assignment[row]);
    }
    return result;
  }

  /** Whether an attribute has the very values that this one would have. */
  static boolean isDeclaredAs(Attribute attribute, int folds) {
    return attribute.isNominal()
        && Collections.list(attribute.enumerateValues()).equals(numbers(folds));
  }

  private static List<String> numbers(int folds) {
    return IntStream.rangeClosed(1, folds).mapToObj(Integer::toString).collect(Collectors.toList());
  }
}
