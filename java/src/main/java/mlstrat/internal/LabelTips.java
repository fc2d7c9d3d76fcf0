package mlstrat.internal;

/** The dialog's help for the two ways in which a Weka component is told its labels. */
public interface LabelTips {
  /** Help for the dialog. */
  default String labelIndicesTipText() {
    return "The label attributes, from 1, such as 73-last. With neither this nor an XML file, the"
        + " relation name's -C is used.";
  }

  /** Help for the dialog. */
  default String labelsXmlTipText() {
    return "A Mulan XML file that names the labels.";
  }
}
