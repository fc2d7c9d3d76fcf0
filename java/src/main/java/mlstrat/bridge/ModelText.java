package mlstrat.bridge;

import java.util.StringJoiner;
import meka.classifiers.MultiXClassifier;
import mulan.classifier.MultiLabelLearner;
import mulan.classifier.transformation.BinaryRelevance;
import mulan.classifier.transformation.ClassifierChain;
import mulan.classifier.transformation.LabelPowerset;
import weka.classifiers.meta.FilteredClassifier;

/** A trained learner for people to read. Mulan's own learners print only their address. */
final class ModelText {
  private ModelText() {}

  /** Null if it has no readable form. */
  static String of(MultiLabelLearner learner, String[] labels) throws ReflectiveOperationException {
    if (learner instanceof Wrapper) {
      String inner = of(((Wrapper) learner).getBaseLearner(), labels);
      if (inner != null && learner instanceof TopFeatures) {
        String features = String.join(", ", ((TopFeatures) learner).names());
        return "Selected features, the best first: " + features + "\n\n" + inner;
      }
      return inner;
    }
    if (learner instanceof MekaLearner) {
      return ofMeka((MultiXClassifier) ((MekaLearner) learner).getBaseClassifier());
    }
    if (printsItself(learner)) {
      return learner.toString();
    }
    if (learner instanceof BinaryRelevance) {
      return ofBinaryRelevance((BinaryRelevance) learner, labels);
    }
    if (learner instanceof ClassifierChain) {
      return ofChain((ClassifierChain) learner);
    }
    if (learner instanceof LabelPowerset) {
      return "Label powerset. A class has a digit for each of these labels: "
          + String.join(", ", labels)
          + "\n\n"
          + ((LabelPowerset) learner).getBaseClassifier().toString().strip();
    }
    return null;
  }

  private static boolean printsItself(Object model) {
    String text = model.toString();
    return !text.isBlank() && !text.startsWith(model.getClass().getName() + "@");
  }

  private static String ofMeka(MultiXClassifier classifier) {
    String text = printsItself(classifier) ? classifier.toString() : classifier.getModel();
    return text == null || text.isBlank() ? null : text;
  }

  private static String ofBinaryRelevance(BinaryRelevance learner, String[] labels) {
    StringJoiner text = new StringJoiner("\n\n").add("Binary relevance");
    for (String label : labels) {
      text.add(section(label, learner.getModel(label)));
    }
    return text.toString();
  }

  private static String ofChain(ClassifierChain learner) throws ReflectiveOperationException {
    StringJoiner text = new StringJoiner("\n\n").add("Classifier chain");
    Object links = MekaVotes.field(ClassifierChain.class, "ensemble", learner);
    for (FilteredClassifier link : (FilteredClassifier[]) links) {
      String label = link.getFilter().getOutputFormat().classAttribute().name();
      text.add(section(label, link.getClassifier()));
    }
    return text.toString();
  }

  private static String section(String label, Object model) {
    return "=== " + label + " ===\n\n" + model.toString().strip();
  }
}
