package mlstrat.internal;

import java.io.File;
import java.util.stream.IntStream;
import weka.core.Instances;

/** Which attributes are the labels, as their indices in the order of the data. */
public final class LabelFinder {
  private LabelFinder() {}

  /** By a range or a Mulan XML file or, if both are empty, by the relation name. */
  public static int[] inWeka(Instances header, String range, File xml) {
    boolean hasXml = !xml.getPath().isEmpty();
    if (range.isBlank()) {
      return hasXml ? MulanXml.labels(xml, header) : new MekaRelation(header).labels();
    }
    if (hasXml) {
      throw new IllegalArgumentException("Set labelIndices (-R) or labelsXml (-X), not both.");
    }
    return LabelRange.labels(range, header.numAttributes());
  }

  /** The relation name is no guide: after loading a -C -6 file, MEKA has the labels first. */
  public static int[] inMeka(Instances data) {
    if (data.classIndex() < 1) {
      throw new IllegalArgumentException(
          "The class index must be the number of labels. Call MLUtils.prepareData first.");
    }
    return IntStream.range(0, data.classIndex()).toArray();
  }
}
