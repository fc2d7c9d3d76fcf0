package mlstrat.internal;

/** The dialog's help for the two ways in which a Weka component is told its labels. */
public interface LabelTips {
  String INDICES_TIP =
      "The label attributes, from 1, such as 73-last. With neither this nor an XML file, the"
          + " relation name's -C is used.";
  String XML_TIP = "A Mulan XML file that names the labels.";

  /** Help for the dialog. */
  default String labelIndicesTipText() {
    return INDICES_TIP;
  }

  /** Help for the dialog. */
  default String labelsXmlTipText() {
    return XML_TIP;
  }
}
