package mlstrat.internal.tab;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import mlstrat.internal.MekaRelation;
import weka.core.Instance;
import weka.core.Instances;

/** The rows as a temporary ARFF file for Python. Closing deletes it. */
final class DataFile implements AutoCloseable {
  /** Enough for any double. Weka's default of six would change the features. */
  private static final int ALL_DECIMALS = 340;

  private static final int LONGEST_NAME = 60;

  final Path path;
  private final String name;

  /** The file is named after the relation, and so are the results and the saved folds. */
  DataFile(Instances data) throws IOException {
    // Plain letters, which any file system and locale can hold.
    String plain = new MekaRelation(data).title().replaceAll("[^A-Za-z0-9_-]+", "_");
    if (plain.matches("[_-]*")) {
      plain = "data";
    }
    name = plain.substring(0, Math.min(plain.length(), LONGEST_NAME));
    Path folder = Files.createTempDirectory("mlstrat-");
    path = folder.resolve(name + ".arff");
    // In case Weka is closed during the job.
    folder.toFile().deleteOnExit();
    path.toFile().deleteOnExit();
  }

  void write(Instances data) throws IOException, InterruptedException {
    Instances header = new Instances(data, 0);
    // The request names the labels, so a stale -C must not speak against it.
    header.setRelationName(name);
    try (Writer file = Files.newBufferedWriter(path)) {
      file.write(header.toString().strip() + "\n");
      for (Instance row : data) {
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        file.write(row.toStringMaxDecimalDigits(ALL_DECIMALS) + "\n");
      }
    }
  }

  @Override
  public void close() {
    // Windows may hold the file for a moment after Python's end. It then goes on exit.
    path.toFile().delete();
    path.getParent().toFile().delete();
  }
}
