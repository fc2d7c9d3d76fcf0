package mlstrat.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;

/** Reads the {@code assignment.csv} of {@code mlstrat split}, with no Python. */
final class StoredSplit {
  private static final String REPORT_VERSION = "1";
  private static final Pattern QUOTED_CELL = Pattern.compile("(?<![^\r\n,;\t])(\"[^\"]*\")++");
  private static final String BY_POSITION =
      " It has ids, but Java matches rows by position. 'mlstrat split --extend' stores the same"
          + " parts for the rows in their present order.";

  private final File file;
  private final Map<?, ?> report;

  /** Reads the report beside the assignment, if there is one. */
  StoredSplit(File file) {
    this.file = file;
    try {
      report = readReport(file.getAbsoluteFile().getParentFile());
    } catch (IOException e) {
      throw new IllegalArgumentException("Cannot read the report beside " + file + ": " + e, e);
    }
  }

  /** Empty if the parts have none. */
  List<String> partNames() {
    return texts(report.get("names"));
  }

  /** The attributes of this data by which the split was grouped. */
  List<String> groupsIn(Instances header) {
    List<String> names = texts(report.get("group_columns"));
    // Earlier releases stored only this.
    if (names.isEmpty() && report.get("groups_column") instanceof String) {
      names.addAll(List.of(((String) report.get("groups_column")).split(",")));
    }
    names.removeIf(name -> header.attribute(name) == null);
    return names;
  }

  /** Those and the attribute of its ids. A learner would recall rows by them. */
  List<String> keysIn(Instances header) {
    List<String> names = groupsIn(header);
    Object id = report.get("id_column");
    if (id instanceof String && header.attribute((String) id) != null) {
      names.add((String) id);
    }
    return names;
  }

  /** Each row's part. A split of other data is refused, as far as its report can tell. */
  List<Object> parts(Instances data, int[] labels, Consumer<String> warn) {
    try {
      String hint = report.get("ids_digest") instanceof String ? BY_POSITION : "";
      List<Object> parts = readParts(file, data.size(), hint);
      if (report.isEmpty()
          || "true".equals(members(report.get("options")).get("counts"))
          || !Arrays.stream(labels).allMatch(label -> isPlain(data, data.attribute(label)))) {
        warn.accept(
            "warning: Only the number of rows was checked against "
                + file
                + ". The rows must be in the order in which they were split.");
      } else if (!digest(data, labels).equals(report.get("labels_digest"))) {
        throw new IllegalArgumentException(
            file
                + " was made for other data: these labels, or the order of their rows, differ"
                + " from those in the report.json beside it."
                + hint);
      }
      return parts;
    } catch (IOException e) {
      throw new IllegalArgumentException("Cannot read the assignment " + file + ": " + e, e);
    }
  }

  /** Empty if the folder has no report, or one that another program wrote. */
  private static Map<?, ?> readReport(File folder) throws IOException {
    File file = new File(folder, "report.json");
    String json = file.isFile() ? text(file) : "";
    if (!json.contains("mlstrat-split")) {
      return Map.of();
    }
    Map<?, ?> report;
    try {
      report = members(Json.parse(json));
    } catch (IOException e) {
      throw new IllegalArgumentException(
          file + " is damaged: " + e.getMessage() + ". Restore it, or remove it.", e);
    }
    if (!"mlstrat-split".equals(report.get("format"))) {
      return Map.of();
    }
    if (!REPORT_VERSION.equals(report.get("format_version"))) {
      throw new IllegalArgumentException(
          file + " is from a later version of mlstrat-weka. Upgrade the plugin to read it.");
    }
    return report;
  }

  private static List<String> texts(Object json) {
    List<String> texts = new ArrayList<>();
    if (json instanceof List) {
      for (Object item : (List<?>) json) {
        if (item instanceof String) {
          texts.add((String) item);
        }
      }
    }
    return texts;
  }

  private static Map<?, ?> members(Object json) {
    return json instanceof Map ? (Map<?, ?>) json : Map.of();
  }

  private static List<Object> readParts(File file, int rows, String hint) throws IOException {
    String text = text(file).replace(" ", "").toLowerCase(Locale.ROOT);
    String header = lines(text.replace("\"", "")).findFirst().orElse("");
    String delimiter = header.contains(";") ? ";" : header.contains("\t") ? "\t" : ",";
    // An id in quotes may hold the delimiter or a line break. No id is read here.
    String plain = QUOTED_CELL.matcher(text).replaceAll(cell -> hidden(cell.group(), delimiter));
    String[] lines = lines(plain.replace("\"", "")).toArray(String[]::new);
    List<String> columns = List.of(header.split(delimiter));
    if (!columns.containsAll(List.of("row", "part"))) {
      throw new IllegalArgumentException(
          file + " is not an assignment in UTF-8: its first line must name 'row' and 'part'.");
    }
    if (lines.length - 1 != rows) {
      throw new IllegalArgumentException(
          String.format(
              "%s was made for other data: it has %d rows, and the data has %d.%s",
              file, lines.length - 1, rows, hint));
    }
    Object[] parts = new Object[rows];
    for (String line : Arrays.copyOfRange(lines, 1, lines.length)) {
      String[] cells = line.split(delimiter);
      int row = number(cells, columns.indexOf("row"));
      int part = number(cells, columns.indexOf("part"));
      if (row < 0 || part < 0 || row >= rows || parts[row] != null) {
        throw new IllegalArgumentException(
            file + " must give each row once, in whole numbers from 0, but has '" + line + "'.");
      }
      parts[row] = part;
    }
    return List.of(parts);
  }

  private static String hidden(String cell, String delimiter) {
    return cell.replaceAll("[\r\n$\\\\" + delimiter + "]", "_");
  }

  private static Stream<String> lines(String text) {
    return text.lines().filter(line -> !line.matches("[,;\t]*"));
  }

  /** The whole number in a cell, or else -1. */
  private static int number(String[] cells, int column) {
    try {
      return PartName.number(cells[column]).map(BigDecimal::intValueExact).orElse(-1);
    } catch (ArithmeticException | IndexOutOfBoundsException e) {
      return -1;
    }
  }

  private static String text(File file) throws IOException {
    return new String(Files.readAllBytes(file.toPath()), UTF_8).replace("\uFEFF", "");
  }

  /** Whether a label holds only 0 and 1. What any other value means is for Python to say. */
  private static boolean isPlain(Instances data, Attribute label) {
    boolean isBinary =
        label.numValues() == 2 && label.value(0).matches("[01]") && label.value(1).matches("[01]");
    return (isBinary || label.isNumeric())
        && data.stream().allMatch(row -> row.value(label) == 0 || row.value(label) == 1);
  }

  /** As Python's {@code Labels.digest}: the shape, where each row ends, and the positives. */
  private static String digest(Instances data, int[] labels) {
    double[] positive =
        Arrays.stream(labels)
            .mapToObj(data::attribute)
            .mapToDouble(label -> label.isNominal() ? label.indexOfValue("1") : 1)
            .toArray();
    ByteBuffer ends = ByteBuffer.allocate(8 * (data.size() + 3)).order(ByteOrder.LITTLE_ENDIAN);
    ends.putLong(data.size()).putLong(labels.length).putLong(0);
    IntStream.Builder positives = IntStream.builder();
    int count = 0;
    for (Instance row : data) {
      for (int label = 0; label < labels.length; label++) {
        if (row.value(labels[label]) == positive[label]) {
          positives.add(label);
          count++;
        }
      }
      ends.putLong(count);
    }
    ByteBuffer indices = ByteBuffer.allocate(4 * count).order(ByteOrder.LITTLE_ENDIAN);
    positives.build().forEach(indices::putInt);
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      digest.update(ends.array());
      return String.format("%064x", new BigInteger(1, digest.digest(indices.array())));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
