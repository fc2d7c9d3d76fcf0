package mlstrat;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.function.Executable;
import weka.core.Instances;

/** Data, stand-ins for Python and assertions that the tests share. */
public final class Fixtures {
  /** The real Python, which has mlstrat-weka. */
  public static final String PYTHON = System.getenv().getOrDefault("MLSTRAT_PYTHON", "python3");

  private Fixtures() {}

  /** Parses an ARFF text. */
  public static Instances arff(String text) {
    try {
      return new Instances(new StringReader(text));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** 60 rows: a feature "id", then labels a, b and c on every second, fifth and tenth row. */
  public static Instances labelsLast() {
    StringBuilder text = new StringBuilder("@relation 'toy: -C -3'\n@attribute id numeric\n");
    text.append("@attribute a {0,1}\n@attribute b {0,1}\n@attribute c {0,1}\n@data\n");
    for (int id = 0; id < 60; id++) {
      text.append(id).append(id % 2 == 0 ? ",1" : ",0").append(id % 5 == 0 ? ",1" : ",0");
      text.append(id % 10 == 3 ? ",1\n" : ",0\n");
    }
    return arff(text.toString());
  }

  /** The "id" of each row. */
  public static List<Integer> ids(Instances data) {
    return data.stream()
        .map(row -> (int) row.value(data.attribute("id")))
        .collect(Collectors.toList());
  }

  /** The number of rows with "1" for a, b and c. */
  public static List<Integer> positives(Instances data) {
    return List.of("a", "b", "c").stream()
        .map(name -> data.attribute(name) == null ? name + "-" : name)
        .map(data::attribute)
        .map(label -> (int) data.stream().filter(row -> row.toString(label).equals("1")).count())
        .collect(Collectors.toList());
  }

  /** A shell script to use as Python. Its path has spaces. */
  public static String script(Path folder, String body) throws IOException {
    Path file = Files.createTempFile(folder, "my python ", " 3");
    Files.writeString(file, "#!/bin/sh\n" + body + "\n");
    assertTrue(file.toFile().setExecutable(true));
    return file.toString();
  }

  /** A stand-in for Python that gives these parts. */
  public static String answering(Path folder, String parts) throws IOException {
    return script(folder, "echo 'mlstrat-worker 2 0.0'; echo 'parts: " + parts + "'");
  }

  /** Asserts that the call throws, with a message that holds all the texts. */
  public static void assertFails(Class<? extends Throwable> type, Executable call, String... says) {
    String message = assertThrows(type, call).getMessage();
    for (String text : says) {
      assertTrue(message.contains(text), message);
    }
  }

  /** Asserts that this JVM has no child process. */
  public static void assertNoProcessLeft() {
    assertEquals(0, ProcessHandle.current().descendants().count());
  }
}
