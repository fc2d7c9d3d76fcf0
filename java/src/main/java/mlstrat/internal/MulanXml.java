package mlstrat.internal;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashSet;
import java.util.Set;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParser;
import javax.xml.parsers.SAXParserFactory;
import org.xml.sax.Attributes;
import org.xml.sax.SAXException;
import org.xml.sax.ext.DefaultHandler2;
import weka.core.Attribute;
import weka.core.Instances;

/** Reads the label names in a Mulan XML file. It needs no Mulan, which Weka users lack. */
public final class MulanXml extends DefaultHandler2 {
  static final int MAX_MEBIBYTES = 128;
  static final int MAX_DEPTH = 200;

  private final Set<String> names = new LinkedHashSet<>();
  private int depth;

  private MulanXml() {}

  /** The indices of the attributes that the file names, in the order of the data. */
  public static int[] labels(File file, Instances header) {
    return names(file).stream()
        .mapToInt(
            name -> {
              Attribute attribute = header.attribute(name);
              if (attribute == null) {
                throw new IllegalArgumentException(
                    file + " names the label '" + name + "', which the data does not have.");
              }
              return attribute.index();
            })
        .sorted()
        .toArray();
  }

  private static Set<String> names(File file) {
    MulanXml handler = new MulanXml();
    try (InputStream stream = new FileInputStream(file)) {
      byte[] bytes = stream.readNBytes((MAX_MEBIBYTES << 20) + 1);
      if (bytes.length > MAX_MEBIBYTES << 20) {
        throw new SAXException("it is larger than the limit of " + MAX_MEBIBYTES + " MiB.");
      }
      SAXParserFactory factory = SAXParserFactory.newDefaultInstance();
      factory.setNamespaceAware(true);
      SAXParser parser = factory.newSAXParser();
      parser.setProperty("http://xml.org/sax/properties/lexical-handler", handler);
      parser.parse(new ByteArrayInputStream(bytes), handler);
      if (handler.names.isEmpty()) {
        throw new SAXException("it has no <label name=\"...\"> element.");
      }
      return handler.names;
    } catch (IOException | ParserConfigurationException | SAXException e) {
      throw new IllegalArgumentException(
          "Cannot read labels from " + file + ": " + e.getMessage(), e);
    }
  }

  /** Stops before the DOCTYPE's content is read, so no entity is declared or fetched. */
  @Override
  public void startDTD(String name, String publicId, String systemId) throws SAXException {
    throw new SAXException("it has a DOCTYPE, which could declare entities. Remove it.");
  }

  @Override
  public void startElement(String uri, String element, String qualified, Attributes attributes)
      throws SAXException {
    if (depth++ > MAX_DEPTH) {
      throw new SAXException("it is nested deeper than the limit of " + MAX_DEPTH + " levels.");
    }
    if (element.equals("label")) {
      String name = attributes.getValue("name");
      if (name == null) {
        throw new SAXException("a <label> has no name.");
      }
      names.add(name);
    }
  }

  @Override
  public void endElement(String uri, String element, String qualified) {
    depth--;
  }
}
