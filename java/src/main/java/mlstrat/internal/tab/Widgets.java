package mlstrat.internal.tab;

import java.awt.BorderLayout;
import java.awt.Component;
import java.awt.Dimension;
import java.util.List;
import java.util.stream.IntStream;
import javax.swing.BorderFactory;
import javax.swing.JButton;
import javax.swing.JComponent;
import javax.swing.JLabel;
import javax.swing.JList;
import javax.swing.JOptionPane;
import javax.swing.JPanel;
import javax.swing.JScrollPane;
import javax.swing.JTextArea;

/** The small pieces of Swing that the tab uses more than once. */
final class Widgets {
  static final int GAP = 5;

  private Widgets() {}

  static JButton button(String text, String tip, Runnable action) {
    JButton button = new JButton(text);
    button.setToolTipText(tip);
    button.addActionListener(event -> action.run());
    return button;
  }

  /** A line that may hold the user's names, and is cut off where it does not fit. */
  static JLabel note() {
    JLabel note = new JLabel(" ");
    showAsText(note);
    note.setPreferredSize(note.getPreferredSize());
    return note;
  }

  /** Swing would otherwise take a name that starts with an HTML tag for a page. */
  static void showAsText(JComponent component) {
    component.putClientProperty("html.disable", true);
  }

  static JPanel row(Component left, Component rest) {
    JPanel row = new JPanel(new BorderLayout(GAP, 0));
    row.add(left, BorderLayout.WEST);
    row.add(rest, BorderLayout.CENTER);
    return row;
  }

  static <T extends JComponent> T titled(String title, T component) {
    component.setBorder(BorderFactory.createTitledBorder(title));
    return component;
  }

  /** A list in which the given names are selected. */
  static JList<String> listOf(List<String> all, List<String> selected) {
    JList<String> list = new JList<>(all.toArray(new String[0]));
    showAsText((JComponent) list.getCellRenderer());
    list.setVisibleRowCount(15);
    list.setSelectedIndices(
        IntStream.range(0, all.size()).filter(i -> selected.contains(all.get(i))).toArray());
    return list;
  }

  /** Shows the list with these buttons, and returns the position of the one that was clicked. */
  static int ask(Component parent, String title, JList<String> list, String... buttons) {
    Object[] content = {"Hold Shift or Ctrl to select several.", new JScrollPane(list)};
    list.ensureIndexIsVisible(list.getSelectedIndex());
    return JOptionPane.showOptionDialog(
        parent,
        content,
        title,
        JOptionPane.DEFAULT_OPTION,
        JOptionPane.PLAIN_MESSAGE,
        null,
        buttons,
        buttons[0]);
  }

  /** JOptionPane alone would not wrap a long message. */
  static void showError(Component parent, String message) {
    JTextArea text = new JTextArea(message);
    text.setEditable(false);
    text.setLineWrap(true);
    text.setWrapStyleWord(true);
    JScrollPane pane = new JScrollPane(text);
    pane.setPreferredSize(new Dimension(520, 130));
    JOptionPane.showMessageDialog(parent, pane, "Multi-label", JOptionPane.ERROR_MESSAGE);
  }
}
