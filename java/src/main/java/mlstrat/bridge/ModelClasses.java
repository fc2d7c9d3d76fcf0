package mlstrat.bridge;

import java.io.ObjectInputFilter;
import java.util.regex.Pattern;
import weka.classifiers.meta.Vote;
import weka.core.Instances;

/**
 * The classes that a model file may hold: learners, and the data that they keep.
 *
 * <p>Reading a serialised object runs code of its classes, and predicting runs more. So classes
 * that open files, start programs or unpack further objects are left out, also Weka's own.
 */
final class ModelClasses implements ObjectInputFilter {
  private static final Pattern PLAIN_DATA =
      Pattern.compile(
          "java\\.lang\\.(Object|String|Number|Boolean|Character|Byte|Short|Integer|Long|Float"
              + "|Double|Enum|StringBuffer)"
              + "|java\\.util\\.(ArrayList|LinkedList|Vector|Stack|Arrays\\$ArrayList|BitSet|Random"
              + "|(Linked)?Hash(Map|Set)|Tree(Map|Set)|Hashtable|Map\\$Entry|Date|Locale"
              + "|(Gregorian)?Calendar|(Simple)?TimeZone|concurrent\\.atomic\\.AtomicInteger)"
              + "|java\\.math\\.RoundingMode|java\\.text\\.\\w*Format(Symbols)?"
              + "|sun\\.util\\.calendar\\.ZoneInfo");
  private static final Pattern LEARNING =
      Pattern.compile(
          "mlstrat\\.(bridge|learners)\\..+|de\\.bwaldvogel\\.liblinear\\..+|Jama\\..+"
              + "|no\\.uib\\.cipr\\.matrix\\.\\w+"
              + "|mulan\\.(classifier|data|transformations|evaluation\\.(loss|measure))\\..+"
              + "|meka\\.(classifiers|filters)\\..+|meka\\.core\\.LabelSet\\w*"
              + "|weka\\.classifiers\\.((bayes|functions|lazy|meta|rules|trees)\\..+|[\\w$]+)"
              + "|weka\\.(attributeSelection|clusterers|estimators|filters)\\..+"
              + "|weka\\.core\\.(matrix|neighboursearch|stemmers|tokenizers)\\..+"
              + "|weka\\.core\\.(\\w*(Instances?|Distance|Locator|AttributeInfo|AttributeMetaInfo)"
              + "|Attribute|AttributeStats|Range|SingleIndex|SelectedTag|Tag|Queue|FastVector"
              + "|DictionaryBuilder"
              + "|Capabilities|ProtectedProperties|stopwords\\.(Null|Rainbow|AbstractStopwords))"
              + "(\\$.+)?");

  private String refused;

  @Override
  public Status checkInput(FilterInfo info) {
    Class<?> type = info.serialClass();
    while (type != null && type.isArray()) {
      type = type.getComponentType();
    }
    if (type == null || type.isPrimitive() || type.isInterface() || isNeeded(type)) {
      return Status.ALLOWED;
    }
    refused = type.getName();
    return Status.REJECTED;
  }

  /** The class that ended the reading, or null. */
  String refused() {
    return refused;
  }

  private static boolean isNeeded(Class<?> type) {
    String name = type.getName();
    // Plugins put filters and classifiers of their own in Weka's packages. Ours starts Python.
    boolean plugin =
        name.startsWith("weka.")
            && !name.equals("weka.classifiers.functions.LibLINEAR")
            && !type.getProtectionDomain().equals(Instances.class.getProtectionDomain());
    // Vote names its files as text. The others that open files hold a java.io.File.
    return PLAIN_DATA.matcher(name).matches()
        || LEARNING.matcher(name).matches() && !plugin && type != Vote.class;
  }
}
