package mlstrat.internal;

import static java.nio.charset.StandardCharsets.UTF_16;
import static mlstrat.Fixtures.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.io.RandomAccessFile;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import mlstrat.Fixtures;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MulanXmlTest {
  private Path file;

  @BeforeEach
  void nameTheFile(@TempDir Path folder) {
    file = folder.resolve("my labels.xml");
  }

  private int[] labels() {
    return MulanXml.labels(file.toFile(), Fixtures.labelsLast());
  }

  @Test
  void nestedLabelsComeInTheOrderOfTheData() throws Exception {
    Files.writeString(
        file,
        "<m:labels xmlns:m='http://mulan.sourceforge.net/labels'>"
            + "<m:label name='c'><m:label name='&#97;'/></m:label></m:labels>",
        UTF_16);
    assertArrayEquals(new int[] {1, 3}, labels());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "<labels><label name='z'/></labels> | 'z', which the data does not have",
        "<labels><label/></labels> | has no name",
        "<labels><label name='a'><label name='a'/></label></labels> | 'a' is in two places",
        "<labels/> | has no <label",
        "@relation r | Cannot read labels",
        "<labels><label name='&x;'/></labels> | Cannot read labels",
        "<!DOCTYPE labels [<!ENTITY x 'a'>]><labels><label name='&x;'/></labels> | entities"
      },
      quoteCharacter = '"')
  void faultsAreNamed(String xml, String message) throws Exception {
    Files.writeString(file, xml);
    assertFails(IllegalArgumentException.class, this::labels, "my labels.xml", message.trim());
  }

  @ParameterizedTest
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  @CsvSource(
      value = {"SYSTEM 'URL' | has no <label", "[<!ENTITY % x SYSTEM 'URL'> %x;] | entities"},
      delimiter = '|',
      quoteCharacter = '"')
  void nothingIsFetched(String doctype, String message) throws Exception {
    try (ServerSocketChannel server = ServerSocketChannel.open()) {
      server.bind(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0));
      server.configureBlocking(false);
      String url = "http://127.0.0.1:" + server.socket().getLocalPort() + "/labels.dtd";
      Files.writeString(file, "<!DOCTYPE labels " + doctype.replace("URL", url) + "><labels/>");

      assertFails(IllegalArgumentException.class, this::labels, message);
      assertNull(server.accept());
    }
  }

  @Test
  void nestingIsLimited() throws Exception {
    Files.writeString(file, nested(MulanXml.MAX_DEPTH));
    assertFails(IllegalArgumentException.class, this::labels, "'0', which the data does not have");
    Files.writeString(file, nested(MulanXml.MAX_DEPTH + 1));
    assertFails(IllegalArgumentException.class, this::labels, "200 levels");
  }

  private static String nested(int depth) {
    StringBuilder xml = new StringBuilder("<labels>");
    IntStream.range(0, depth).forEach(level -> xml.append("<label name='" + level + "'>"));
    return xml + "</label>".repeat(depth) + "</labels>";
  }

  @Test
  void sizeIsLimited() throws Exception {
    try (RandomAccessFile large = new RandomAccessFile(file.toFile(), "rw")) {
      large.setLength((MulanXml.MAX_MEBIBYTES << 20) + 1);
    }
    assertFails(IllegalArgumentException.class, this::labels, "128 MiB");
  }
}
