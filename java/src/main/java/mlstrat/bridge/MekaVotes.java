package mlstrat.bridge;

import java.lang.reflect.Field;
import java.util.Arrays;
import meka.classifiers.multilabel.FW;
import meka.classifiers.multilabel.RAkELd;
import meka.classifiers.multilabel.meta.DeepML;
import meka.classifiers.multilabel.meta.ERFH;
import meka.classifiers.multilabel.meta.MetaProblemTransformationMethod;
import meka.classifiers.multilabel.meta.RandomSubspaceML;
import weka.classifiers.Classifier;

/** Some of MEKA's learners count votes where the others give probabilities. */
final class MekaVotes {
  private MekaVotes() {}

  /** The most that a trained learner can give a label: 1, or the number of its voters. */
  static double most(Classifier learner, int label, int labels)
      throws ReflectiveOperationException {
    if (learner instanceof RAkELd) {
      // RAkEL's random subsets hold some labels more often than others, and may miss one.
      int[][] subsets = (int[][]) field(RAkELd.class, "kMap", learner);
      return Arrays.stream(subsets).flatMapToInt(Arrays::stream).filter(l -> l == label).count();
    } else if (learner instanceof FW) {
      return labels - 1;
    } else if (learner instanceof DeepML) {
      return most(((DeepML) learner).getClassifier(), label, labels);
    } else if (!(learner instanceof MetaProblemTransformationMethod) || learner instanceof ERFH) {
      return 1;
    }
    Classifier[] members =
        (Classifier[]) field(MetaProblemTransformationMethod.class, "m_Classifiers", learner);
    double sum = 0;
    for (Classifier member : members) {
      sum += most(member, label, labels);
    }
    return learner instanceof RandomSubspaceML ? sum : sum / members.length;
  }

  /** For what MEKA and Mulan have no getters. Their versions are pinned. */
  static Object field(Class<?> type, String name, Object owner)
      throws ReflectiveOperationException {
    Field field = type.getDeclaredField(name);
    field.setAccessible(true);
    return field.get(owner);
  }
}
