package weka.filters.unsupervised.instance;

import weka.classifiers.meta.FilteredClassifier;
import weka.core.Instances;
import weka.filters.AbstractFilterTest;
import weka.filters.Filter;

/** Weka's own contract for filters: options, serialisation, batches, tips and untouched input. */
public class MultiLabelStratifyContractTest extends AbstractFilterTest {
  /** JUnit 3 names the test to run. */
  public MultiLabelStratifyContractTest(String name) {
    super(name);
  }

  @Override
  public Filter getFilter() {
    MultiLabelStratify filter = new MultiLabelStratify();
    filter.setLabelIndices("2");
    filter.setNumFolds(2);
    filter.setMissingAsNegative(true);
    return filter;
  }

  /** Weka generates this test's data, in which only the class is sure to be nominal. */
  @Override
  protected FilteredClassifier getFilteredClassifier() {
    FilteredClassifier classifier = super.getFilteredClassifier();
    ((MultiLabelStratify) classifier.getFilter()).setLabelIndices("last");
    return classifier;
  }

  /** The original passes whenever its reference file is missing, so this checks rows instead. */
  @Override
  public void testRegression() {
    Instances fold = useFilter();
    assertEquals((m_Instances.size() + 1) / 2, fold.size());
    fold.forEach(row -> assertTrue(m_Instances.toString().contains(row.toString())));
  }
}
