package mlstrat;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.function.IntFunction;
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

  /** The same, with a first attribute whose value is a function of the id. */
  public static Instances withAttribute(String declaration, IntFunction<Object> value) {
    String[] text = labelsLast().toString().split("@attribute id|@data\n");
    StringBuilder arff = new StringBuilder(text[0] + "@attribute " + declaration);
    arff.append("\n@attribute id").append(text[1]).append("@data\n");
    String[] rows = text[2].split("\n");
    for (int id = 0; id < rows.length; id++) {
      arff.append(value.apply(id)).append(',').append(rows[id]).append('\n');
    }
    return arff(arff.toString());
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

  /** A program to use as Python, which runs this Python code instead. Its path has spaces. */
  public static String script(Path folder, String code) throws IOException {
    Path program = Files.createTempFile(folder, "code", ".py");
    Files.writeString(
        program,
        "import os, subprocess, sys, time\n"
            + "def note(name, text):\n"
            + "    with open(os.path.join(os.path.dirname(__file__), name), 'a') as file:\n"
            + "        print(text, file=file)\n"
            + "note('pids', os.getpid())\n"
            + code);
    boolean isWindows = File.separatorChar == '\\';
    String command = '"' + PYTHON + "\" -u \"" + program + "\"\n";
    Path file = Files.createTempFile(folder, "my python ", isWindows ? ".cmd" : " 3");
    Files.writeString(file, (isWindows ? "@" : "#!/bin/sh\nexec ") + command);
    assertTrue(file.toFile().setExecutable(true));
    return file.toString();
  }

  /** A stand-in for Python that gives these parts once. */
  public static String answering(Path folder, String parts) throws IOException {
    return script(folder, "input(); print('''mlstrat-worker 2 0.0\nparts: " + parts + "''')");
  }

  /** The processes that the stand-ins in this folder have been. */
  public static List<Long> pids(Path folder) throws IOException {
    Path file = folder.resolve("pids");
    List<String> lines = Files.exists(file) ? Files.readAllLines(file) : List.of();
    return lines.stream().map(Long::valueOf).collect(Collectors.toList());
  }

  /** Runs the action on another thread, as soon as a stand-in has started. */
  public static void onceStarted(Path folder, Runnable action) {
    Callable<Void> job =
        () -> {
          while (pids(folder).isEmpty()) {
            Thread.sleep(10);
          }
          action.run();
          return null;
        };
    new Thread(new FutureTask<>(job)).start();
  }

  /** Asserts that the call throws, with a message that holds all the texts. */
  public static void assertFails(Class<? extends Throwable> type, Executable call, String... says) {
    String message = assertThrows(type, call).getMessage();
    for (String text : says) {
      assertTrue(message.contains(text), message);
    }
  }

  /** Waits for the stand-ins in this folder to end, and fails if they do not. */
  public static void assertEnded(Path folder) throws Exception {
    for (long pid : pids(folder)) {
      // An orphan that has ended stays listed, with no command, until the system collects it.
      for (int tries = 0; ProcessHandle.of(pid).flatMap(p -> p.info().command()).isPresent(); ) {
        assertTrue(tries++ < 3000, "The process " + pid + " is still running.");
        Thread.sleep(10);
      }
    }
  }
}
