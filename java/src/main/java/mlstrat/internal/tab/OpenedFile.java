package mlstrat.internal.tab;

import java.io.File;
import java.lang.reflect.Field;
import java.util.Optional;
import javax.swing.JFileChooser;
import weka.gui.explorer.Explorer;
import weka.gui.explorer.PreprocessPanel;

/** The file that the Explorer opened last. Weka hands a tab only the rows. */
public final class OpenedFile {
  private static volatile File first;

  private OpenedFile() {}

  /** Notes a file that is opened from the command line, and so with no chooser. */
  public static void setFirst(File file) {
    first = file;
  }

  static Optional<File> of(Explorer explorer) {
    Optional<File> chosen = Optional.ofNullable(explorer).flatMap(OpenedFile::chosenIn);
    return chosen.or(() -> Optional.ofNullable(first)).filter(File::isFile);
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
