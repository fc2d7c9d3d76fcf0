import java.io.PrintWriter;
import java.util.List;
import meka.classifiers.multilabel.Evaluation;
import meka.classifiers.multilabel.MultiLabelClassifier;
import meka.core.MLUtils;
import meka.core.OptionUtils;
import weka.core.Instances;
import weka.core.converters.ConverterUtils.DataSource;

/**
 * Training and testing as a MEKA user writes it, with nothing from this project.
 *
 * <p>Arguments: an ARFF file with the labels last, their number, the numbers of training and test
 * rows, the output file, and a command line per learner. It writes a line of confidences per row.
 */
public class PlainMeka {
  public static void main(String[] args) throws Exception {
    int trained = Integer.parseInt(args[2]);
    try (PrintWriter out = new PrintWriter(args[4])) {
      for (String command : List.of(args).subList(5, args.length)) {
        Instances data = DataSource.read(args[0]);
        data.setRelationName("rows: -C -" + args[1]);
        MLUtils.prepareData(data);
        MultiLabelClassifier learner = OptionUtils.fromCommandLine(MultiLabelClassifier.class, command);
        Instances train = new Instances(data, 0, trained);
        Instances test = new Instances(data, trained, Integer.parseInt(args[3]));
        for (double[] row : Evaluation.evaluateModel(learner, train, test).allPredictions()) {
          for (double confidence : row) {
            out.print(confidence + " ");
          }
          out.println();
        }
      }
    }
  }
}
