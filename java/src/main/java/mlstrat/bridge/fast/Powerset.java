package mlstrat.bridge.fast;

import de.bwaldvogel.liblinear.Feature;
import de.bwaldvogel.liblinear.Model;
import de.bwaldvogel.liblinear.SharedFeatures;
import java.io.Serializable;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import mulan.core.Util;
import mulan.data.LabelSet;

/** A model whose classes are the combinations of some labels that the training rows have. */
final class Powerset implements Serializable {
  private static final long serialVersionUID = 1L;

  private final RowEncoder encoder;
  private final Random ties;

  /** The labels of each class, as positions among the labels that were trained on. */
  private final BitSet[] labelsets;

  /** Null if all rows have the same labelset. */
  private final Model model;

  /** Trains on some labels, each given by the rows that have it. */
  Powerset(RowEncoder encoder, SharedFeatures features, BitSet[] positives, int seed)
      throws InterruptedException {
    this.encoder = encoder;
    ties = new Random(seed);
    BitSet[] ofRow = new BitSet[features.size()];
    for (int row = 0; row < ofRow.length; row++) {
      ofRow[row] = new BitSet();
      for (int label = 0; label < positives.length; label++) {
        if (positives[label].get(row)) {
          ofRow[row].set(label);
        }
      }
    }
    labelsets = inMulansOrder(new LinkedHashSet<>(List.of(ofRow)), positives.length);

    Map<BitSet, Integer> classOf = new HashMap<>();
    for (BitSet labelset : labelsets) {
      classOf.put(labelset, classOf.size());
    }
    int[] classes = new int[ofRow.length];
    for (int row = 0; row < ofRow.length; row++) {
      classes[row] = classOf.get(ofRow[row]);
    }
    model = labelsets.length == 1 ? null : features.train(classes);
  }

  /** Mulan numbers the classes as a hash set lists them. Ties and rounding depend on that. */
  private static BitSet[] inMulansOrder(Set<BitSet> distinct, int labels) {
    Set<LabelSet> hashed = new HashSet<>();
    Map<LabelSet, BitSet> original = new HashMap<>();
    for (BitSet labelset : distinct) {
      double[] cells = new double[labels];
      labelset.stream().forEach(label -> cells[label] = 1);
      LabelSet mulans = new LabelSet(cells);
      hashed.add(mulans);
      original.put(mulans, labelset);
    }
    return hashed.stream().map(original::get).toArray(BitSet[]::new);
  }

  /** The probability of each class, for an encoded row. */
  double[] distribution(Feature[] row) {
    if (model == null) {
      return new double[] {1};
    }
    return encoder.distribution(model, row, labelsets.length);
  }

  /** The likeliest labelset. A tie draws the next random number. */
  BitSet likeliest(double[] distribution) {
    return labelsets[Util.RandomIndexOfMax(distribution, ties)];
  }

  /** For each label, the summed probability of the labelsets that have it. */
  double[] confidences(double[] distribution, int labels) {
    double[] sums = new double[labels];
    for (int number = 0; number < labelsets.length; number++) {
      BitSet labelset = labelsets[number];
      for (int label = labelset.nextSetBit(0); label >= 0; label = labelset.nextSetBit(label + 1)) {
        sums[label] += distribution[number];
      }
    }
    return sums;
  }

  /** Each labelset with its score, given the names of the labels. */
  String describe(String[] names) {
    StringBuilder text = new StringBuilder();
    for (int number = 0; number < labelsets.length; number++) {
      String title =
          labelsets[number].stream()
              .mapToObj(label -> names[label])
              .collect(Collectors.joining(", ", "Labelset {", "}"));
      if (model == null) {
        text.append(title).append(":\n  in every training row\n\n");
      } else {
        text.append(encoder.describe(title, model, number));
      }
    }
    return text.toString();
  }
}
