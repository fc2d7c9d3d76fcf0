package mlstrat.internal;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import mlstrat.SplitException;

/** The interpreter to call, and how it was chosen. */
final class Python {
  static final String VARIABLE = "MLSTRAT_PYTHON";

  /** The file in which {@code mlstrat install-plugin} records its interpreter. */
  static final String RECORD = "mlstrat-python.txt";

  static final String REMEDY =
      "Install mlstrat-weka into Python 3.11 or later and run 'mlstrat install-plugin' there, or"
          + " name that Python in the environment variable "
          + VARIABLE
          + ".";

  final String command;
  private final String origin;

  private Python(String command, String origin) {
    this.command = command;
    this.origin = origin;
  }

  static Python find(String option) {
    // Weka's own constant for this folder is avoided, since loading its class creates folders.
    String usualHome = Path.of(System.getProperty("user.home"), "wekafiles").toString();
    String home =
        System.getProperty("WEKA_HOME", System.getenv().getOrDefault("WEKA_HOME", usualHome));
    List<Path> folders = new ArrayList<>();
    folderOfThisJar().ifPresent(folders::add);
    folders.add(Path.of(home, "packages", "mlstrat-weka"));
    return find(option, System.getenv(), folders);
  }

  static Python find(String option, Map<String, String> environment, List<Path> recordFolders) {
    if (!option.isBlank()) {
      return new Python(option, "from the python option");
    }
    if (!environment.getOrDefault(VARIABLE, "").isBlank()) {
      return new Python(environment.get(VARIABLE), "from " + VARIABLE);
    }
    for (Path folder : recordFolders) {
      Path file = folder.resolve(RECORD);
      if (Files.isRegularFile(file)) {
        try {
          return new Python(Files.readString(file).strip(), "recorded in " + file);
        } catch (IOException e) {
          throw new SplitException("Cannot read " + file + ". " + REMEDY, e);
        }
      }
    }
    // A virtual environment on Windows has no python3, and many Unix systems have no python.
    return new Python(File.separatorChar == '\\' ? "python" : "python3", "from PATH");
  }

  private static Optional<Path> folderOfThisJar() {
    try {
      URL jar = Python.class.getProtectionDomain().getCodeSource().getLocation();
      return Optional.of(new File(jar.toURI()).toPath().getParent());
    } catch (URISyntaxException | IllegalArgumentException e) {
      // The jar is not a plain file, as when it is nested in an application's jar.
      return Optional.empty();
    }
  }

  @Override
  public String toString() {
    return "Python '" + command + "' (" + origin + ")";
  }
}
