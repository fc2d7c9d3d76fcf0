package mlstrat.bridge;

import java.util.Set;
import mulan.data.MultiLabelInstances;
import weka.core.Attribute;
import weka.core.Instances;

/** Mulan's and MEKA's transformations add attributes whose names are also common words. */
public final class ReservedNames {
  static final Set<String> ALL = Set.of("class", "Class", "Label", "C");

  private ReservedNames() {}

  /** Adds an underscore to each feature of such a name, since Weka refuses two of one name. */
  public static void free(MultiLabelInstances data) {
    Instances rows = data.getDataSet();
    for (String reserved : ALL) {
      Attribute feature = rows.attribute(reserved);
      if (feature != null && !data.getLabelsMetaData().containsLabel(reserved)) {
        String name = reserved;
        while (rows.attribute(name) != null) {
          name += "_";
        }
        rows.renameAttribute(feature, name);
      }
    }
  }
}
