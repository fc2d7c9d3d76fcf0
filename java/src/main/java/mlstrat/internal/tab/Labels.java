package mlstrat.internal.tab;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import mlstrat.internal.MekaRelation;
import mlstrat.internal.TabWorker;
import weka.core.Instances;

/** The label attributes. They are known by name, since a filter may move them. */
final class Labels {
  static final Labels NONE = new Labels(List.of(), "", null, false);
  private static final int NAMES_SHOWN = 8;

  final List<String> names;

  /** Whether the user chose them, in which case nothing that is found replaces them. */
  final boolean areChosen;

  private final String origin;

  /** Null unless they come from an XML file. */
  private final File xml;

  private Labels(List<String> names, String origin, File xml, boolean areChosen) {
    this.names = names;
    this.origin = origin;
    this.xml = xml;
    this.areChosen = areChosen;
  }

  static Labels chosen(List<String> names) {
    return new Labels(names, "chosen by hand", null, true);
  }

  static Labels inXml(File xml, Instances header) throws InterruptedException {
    return askPython("xml", xml, header, true);
  }

  /** As Python does it: by an XML file beside the data, or else by the relation name. */
  static Labels find(Optional<File> file, Instances header, Consumer<String> log)
      throws InterruptedException {
    try {
      if (file.isPresent()) {
        Labels found = askPython("file", file.get(), header, false);
        if (!found.names.isEmpty()) {
          return found;
        }
      }
    } catch (IllegalArgumentException e) {
      // The relation name is no way out: in Mulan's files it may point at features.
      log.accept("The labels were not found: " + e.getMessage());
      return NONE;
    }
    try {
      List<String> names = new ArrayList<>();
      for (int index : new MekaRelation(header).labels()) {
        names.add(header.attribute(index).name());
      }
      return new Labels(names, "from -C in the relation name", null, false);
    } catch (IllegalArgumentException e) {
      return NONE;
    }
  }

  private static Labels askPython(String key, File file, Instances header, boolean areChosen)
      throws InterruptedException {
    List<String> attributes = attributeNames(header);
    List<File> found = new ArrayList<>();
    TreeSet<Integer> positions = new TreeSet<>();
    TabWorker.run(
        Map.of("job", "labels", key, file.getAbsolutePath(), "attributes", attributes),
        (kind, text) -> {
          if (kind.equals("xml")) {
            found.add(new File(text));
          } else if (kind.equals("label")) {
            positions.add(Integer.parseInt(text));
          }
        });
    if (found.isEmpty()) {
      return NONE;
    }
    List<String> names = positions.stream().map(attributes::get).collect(Collectors.toList());
    return new Labels(names, "from " + found.get(0).getName(), found.get(0), areChosen);
  }

  static List<String> attributeNames(Instances header) {
    // Weka's own enumeration would skip the class attribute.
    List<String> names = new ArrayList<>();
    for (int index = 0; index < header.numAttributes(); index++) {
      names.add(header.attribute(index).name());
    }
    return names;
  }

  boolean areIn(Instances header) {
    return !names.isEmpty() && names.stream().allMatch(name -> header.attribute(name) != null);
  }

  /** What Python's {@code load} takes. An XML file may also hold a hierarchy. */
  Object forPython() {
    if (names.isEmpty()) {
      throw new IllegalArgumentException(
          "No labels are chosen. Click Labels, and select their attributes or an XML file.");
    }
    return xml == null ? names : xml.getPath();
  }

  @Override
  public String toString() {
    if (names.isEmpty()) {
      return "None yet. Click Labels to choose them.";
    }
    String shown = String.join(", ", names.subList(0, Math.min(names.size(), NAMES_SHOWN)));
    if (names.size() > NAMES_SHOWN) {
      shown += ", ...";
    }
    return names.size() + ", " + origin + ": " + shown;
  }
}
