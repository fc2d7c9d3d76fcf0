package mlstrat.internal.tab;

import java.awt.Font;
import java.awt.event.MouseAdapter;
import java.awt.event.MouseEvent;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import javax.swing.BorderFactory;
import javax.swing.JList;
import javax.swing.JPopupMenu;
import javax.swing.JTextArea;
import javax.swing.SwingUtilities;
import weka.gui.ResultHistoryPanel;
import weka.gui.SaveBuffer;

/** The result list and the output beside it, with the Classify tab's menu. */
final class Results {
  private static final DateTimeFormatter CLOCK = DateTimeFormatter.ofPattern("HH:mm:ss - ");

  final JTextArea output = new JTextArea();
  final ResultHistoryPanel history = new ResultHistoryPanel(output);
  private final SaveBuffer saver = new SaveBuffer(null, output);

  Results() {
    output.setName("output");
    output.setEditable(false);
    output.setFont(new Font(Font.MONOSPACED, Font.PLAIN, 12));
    output.setBorder(BorderFactory.createEmptyBorder(5, 5, 5, 5));
    history.setHandleRightClicks(false);
    history
        .getList()
        .addMouseListener(
            new MouseAdapter() {
              @Override
              public void mouseClicked(MouseEvent event) {
                if (SwingUtilities.isRightMouseButton(event)) {
                  showMenu(event);
                }
              }
            });
    // A result is read from its top, where the scores are.
    history
        .getList()
        .addListSelectionListener(
            event -> SwingUtilities.invokeLater(() -> output.setCaretPosition(0)));
  }

  /** Adds and shows a result, and returns its name in the list. */
  String add(String title, String text) {
    String name = CLOCK.format(LocalTime.now()) + title;
    while (history.getNamedBuffer(name) != null) {
      name += "'";
    }
    history.addResult(name, new StringBuffer(text));
    history.setSingle(name);
    return name;
  }

  void append(String name, String text) {
    StringBuffer buffer = history.getNamedBuffer(name);
    // The user may have deleted it while it ran.
    if (buffer != null) {
      buffer.append(text);
      history.updateResult(name);
    }
    if (name.equals(history.getSelectedName())) {
      output.setCaretPosition(0);
    }
  }

  private void showMenu(MouseEvent event) {
    JList<?> list = history.getList();
    int index = list.locationToIndex(event.getPoint());
    if (index < 0) {
      return;
    }
    if (!list.isSelectedIndex(index)) {
      list.setSelectedIndex(index);
    }
    String name = history.getNameAtIndex(index);
    JPopupMenu menu = new JPopupMenu();
    menu.add("View in main window").addActionListener(click -> history.setSingle(name));
    menu.add("View in separate window").addActionListener(click -> history.openFrame(name));
    menu.add("Save result buffer")
        .addActionListener(click -> saver.save(history.getNamedBuffer(name)));
    menu.add("Delete result buffer(s)")
        .addActionListener(click -> history.removeResults(list.getSelectedIndices()));
    menu.show(list, event.getX(), event.getY());
  }
}
