package mlstrat.internal.tab;

import java.io.File;
import java.lang.reflect.Field;
import java.util.Optional;
import javax.swing.JFileChooser;
import weka.gui.explorer.Explorer;
import weka.gui.explorer.PreprocessPanel;

/** The file that the Explorer opened last. Weka hands a tab only the rows. */
final class OpenedFile {
  private OpenedFile() {}

  static Optional<File> of(Explorer explorer) {
    Optional<File> chosen = Optional.ofNullable(explorer).flatMap(OpenedFile::chosenIn);
    return chosen.or(OpenedFile::onCommandLine).filter(File::isFile);
  }

  /** The file that ends the command, as after a double click. Its name may have spaces. */
  private static Optional<File> onCommandLine() {
    String command = System.getProperty("sun.java.command", "");
    for (int space = command.indexOf(' '); space >= 0; space = command.indexOf(' ', space + 1)) {
      File file = new File(command.substring(space + 1));
      if (file.isFile()) {
        return Optional.of(file.getAbsoluteFile());
      }
    }
    return Optional.empty();
  }

  private static Optional<File> chosenIn(Explorer explorer) {
    try {
      Field field = PreprocessPanel.class.getDeclaredField("m_FileChooser");
      field.setAccessible(true);
      JFileChooser chooser = (JFileChooser) field.get(explorer.getPreprocessPanel());
      return Optional.ofNullable(chooser).map(JFileChooser::getSelectedFile);
    } catch (ReflectiveOperationException e) {
      // A later Weka may have other fields. The user can still choose the XML file.
      return Optional.empty();
    }
  }
}
