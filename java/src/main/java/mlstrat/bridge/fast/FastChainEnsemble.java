package mlstrat.bridge.fast;

import java.util.Random;
import java.util.stream.IntStream;
import mulan.classifier.transformation.EnsembleOfClassifierChains;
import mulan.data.MultiLabelInstances;
import weka.classifiers.functions.LibLINEAR;
import weka.core.Instances;
import weka.filters.Filter;
import weka.filters.unsupervised.instance.RemovePercentage;

/**
 * Mulan's ensemble of chains, filled with fast ones. It draws the samples and the orders that Mulan
 * would, and leaves the voting to it. Each chain encodes its own sample, whose means are its own.
 */
public final class FastChainEnsemble extends EnsembleOfClassifierChains {
  private static final long serialVersionUID = 1L;

  /** The arguments are those of Mulan's class. */
  public FastChainEnsemble(LibLINEAR base, int models, boolean confidences, boolean replacement) {
    super(base, models, confidences, replacement);
  }

  @Override
  protected void buildInternal(MultiLabelInstances train) throws Exception {
    Instances shuffled = new Instances(train.getDataSet());
    for (int model = 0; model < numOfModels; model++) {
      shuffled.randomize(rand);
      Instances sample = sampleOf(shuffled);
      ensemble[model] = new FastChain((LibLINEAR) baseClassifier, randomOrder());
      ensemble[model].build(new MultiLabelInstances(sample, train.getLabelsMetaData()));
    }
  }

  private Instances sampleOf(Instances shuffled) throws Exception {
    if (useSamplingWithReplacement) {
      // The seed is always the same, and only the shuffle makes the bags differ.
      Instances bag = shuffled.resampleWithWeights(new Random(1));
      int size = Math.min(bag.numInstances(), bag.numInstances() * getBagSizePercent() / 100);
      return new Instances(bag, 0, size);
    }
    RemovePercentage firstRows = new RemovePercentage();
    firstRows.setPercentage(getSamplingPercentage());
    firstRows.setInvertSelection(true);
    firstRows.setInputFormat(shuffled);
    return Filter.useFilter(shuffled, firstRows);
  }

  private int[] randomOrder() {
    int[] order = IntStream.range(0, numLabels).toArray();
    for (int link = 0; link < numLabels; link++) {
      int other = rand.nextInt(numLabels);
      int label = order[other];
      order[other] = order[link];
      order[link] = label;
    }
    return order;
  }
}
