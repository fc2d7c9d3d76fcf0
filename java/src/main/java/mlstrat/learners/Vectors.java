package mlstrat.learners;

/** Arithmetic on arrays with a place for each label. */
final class Vectors {
  private Vectors() {}

  /** Adds a multiple of the vector to the sum, and returns the sum. */
  static double[] add(double[] sum, double factor, double[] vector) {
    for (int place = 0; place < sum.length; place++) {
      sum[place] += factor * vector[place];
    }
    return sum;
  }

  /** The sum of the vectors that are not null. */
  static double[] sum(double[][] vectors, int length) {
    double[] sum = new double[length];
    for (double[] vector : vectors) {
      if (vector != null) {
        add(sum, 1, vector);
      }
    }
    return sum;
  }
}
