package mlstrat.internal;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import javax.xml.XMLConstants;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParser;
import javax.xml.parsers.SAXParserFactory;
import org.xml.sax.Attributes;
import org.xml.sax.SAXException;
import org.xml.sax.ext.DefaultHandler2;
import weka.core.Attribute;
import weka.core.Instances;

/**
 * Reads the label names in a Mulan XML file, accepting and refusing what Python's reader does. It
 * needs no Mulan, which Weka users lack.
 */
public final class MulanXml extends DefaultHandler2 {
  static final int MAX_MEBIBYTES = 128;
  static final int MAX_DEPTH = 200;

  /** The parent of each label, which is "" at the top. */
  private final Map<String, String> parents = new LinkedHashMap<>();

  private final Deque<String> open = new ArrayDeque<>();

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
      factory.setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false);
      SAXParser parser = factory.newSAXParser();
      parser.setProperty(XMLConstants.ACCESS_EXTERNAL_DTD, "");
      parser.setProperty("http://xml.org/sax/properties/declaration-handler", handler);
      parser.parse(new ByteArrayInputStream(bytes), handler);
      if (handler.parents.isEmpty()) {
        throw new SAXException("it has no <label name=\"...\"> element.");
      }
      return handler.parents.keySet();
    } catch (IOException | ParserConfigurationException | SAXException e) {
      throw new IllegalArgumentException(
          "Cannot read labels from " + file + ": " + e.getMessage(), e);
    }
  }

  /** Stops at the declaration, so no entity is ever expanded or fetched. */
  @Override
  public void internalEntityDecl(String name, String value) throws SAXException {
    throw new SAXException("it declares XML entities, which are never expanded.");
  }

  @Override
  public void externalEntityDecl(String name, String publicId, String url) throws SAXException {
    internalEntityDecl(name, url);
  }

  @Override
  public void startElement(String uri, String element, String qualified, Attributes attributes)
      throws SAXException {
    String expected = open.isEmpty() ? "labels" : "label";
    if (!element.equals(expected)) {
      throw new SAXException("expected Mulan's <" + expected + ">, found <" + element + ">.");
    }
    if (open.size() > MAX_DEPTH) {
      throw new SAXException("it is nested deeper than the limit of " + MAX_DEPTH + " levels.");
    }
    String name = open.isEmpty() ? "" : attributes.getValue("name");
    if (!open.isEmpty()) {
      if (name == null || name.isEmpty()) {
        throw new SAXException("a <label> has no name.");
      }
      // As in Mulan, a label may be repeated under one parent.
      if (!parents.computeIfAbsent(name, label -> open.peek()).equals(open.peek())) {
        throw new SAXException("'" + name + "' is in two places.");
      }
    }
    open.push(name);
  }

  @Override
  public void endElement(String uri, String element, String qualified) {
    open.pop();
  }
}
