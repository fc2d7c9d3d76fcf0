package de.bwaldvogel.liblinear;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * A sparse matrix laid out for multiplication, which adds each line's terms strictly in order.
 *
 * <p>One such sum is a chain in which every addition waits for the last. So lines of like length
 * are interleaved in slices of four, whose chains the processor runs side by side. Short lines are
 * padded with a reference to a zero, which changes no sum.
 */
final class SlicedMatrix {
  private static final int LANES = 4;

  private final int[] lineOfLane;
  private final int[] sliceStarts;
  private final int[] indices;

  /** Null if every value is 1, as in text data. */
  private final double[] values;

  /**
   * Takes each line's indices and values.
   *
   * @param width the index of the zero that follows the elements of each vector to be multiplied
   */
  SlicedMatrix(int[][] lineIndices, double[][] lineValues, int width) {
    int lines = lineIndices.length;
    int slices = (lines + LANES - 1) / LANES;
    lineOfLane =
        IntStream.concat(
                IntStream.range(0, lines)
                    .boxed()
                    .sorted(Comparator.comparingInt(line -> -lineIndices[line].length))
                    .mapToInt(line -> line),
                IntStream.generate(() -> lines).limit(slices * LANES - lines))
            .toArray();
    sliceStarts = new int[slices + 1];
    for (int slice = 0; slice < slices; slice++) {
      int longest = lineIndices[lineOfLane[slice * LANES]].length;
      sliceStarts[slice + 1] = Math.addExact(sliceStarts[slice], LANES * longest);
    }
    indices = new int[sliceStarts[slices]];
    Arrays.fill(indices, width);
    boolean ones = Arrays.stream(lineValues).allMatch(SlicedMatrix::allOnes);
    values = ones ? null : new double[indices.length];
    for (int lane = 0; lane < lines; lane++) {
      int line = lineOfLane[lane];
      int at = sliceStarts[lane / LANES] + lane % LANES;
      for (int i = 0; i < lineIndices[line].length; i++, at += LANES) {
        indices[at] = lineIndices[line][i];
        if (!ones) {
          values[at] = lineValues[line][i];
        }
      }
    }
  }

  private static boolean allOnes(double[] line) {
    for (double value : line) {
      if (value != 1) {
        return false;
      }
    }
    return true;
  }

  /** Adds this matrix times the vector to the sums. Both arrays have a spare last element, 0. */
  void addProduct(double[] vector, double[] sums) {
    for (int slice = 0; slice < sliceStarts.length - 1; slice++) {
      int lane = slice * LANES;
      double a = sums[lineOfLane[lane]];
      double b = sums[lineOfLane[lane + 1]];
      double c = sums[lineOfLane[lane + 2]];
      double d = sums[lineOfLane[lane + 3]];
      int end = sliceStarts[slice + 1];
      if (values == null) {
        for (int at = sliceStarts[slice]; at < end; at += LANES) {
          a += vector[indices[at]];
          b += vector[indices[at + 1]];
          c += vector[indices[at + 2]];
          d += vector[indices[at + 3]];
        }
      } else {
        for (int at = sliceStarts[slice]; at < end; at += LANES) {
          a += vector[indices[at]] * values[at];
          b += vector[indices[at + 1]] * values[at + 1];
          c += vector[indices[at + 2]] * values[at + 2];
          d += vector[indices[at + 3]] * values[at + 3];
        }
      }
      sums[lineOfLane[lane]] = a;
      sums[lineOfLane[lane + 1]] = b;
      sums[lineOfLane[lane + 2]] = c;
      sums[lineOfLane[lane + 3]] = d;
    }
  }
}
