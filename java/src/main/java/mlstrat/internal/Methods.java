package mlstrat.internal;

import java.util.ArrayList;
import java.util.List;
import weka.core.SelectedTag;
import weka.core.Tag;

/** The drop-down of methods. A test holds it equal to Python's table. */
public final class Methods {
  static final String DEFAULT = "optimized";
  public static final List<String> NAMES =
      List.of(DEFAULT, "iterative", "hybrid", "labelset", "pairwise", "random");

  private Methods() {}

  /** The drop-down with this choice. An unknown name is added to it, for Python to judge. */
  public static SelectedTag select(String method) {
    List<String> names = new ArrayList<>(NAMES);
    if (!names.contains(method)) {
      names.add(method);
    }
    Tag[] tags = new Tag[names.size()];
    for (int id = 0; id < tags.length; id++) {
      tags[id] = new Tag(id, names.get(id));
    }
    return new SelectedTag(names.indexOf(method), tags);
  }
}
