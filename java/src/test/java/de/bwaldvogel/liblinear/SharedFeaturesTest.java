package de.bwaldvogel.liblinear;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SharedFeaturesTest {
  @ParameterizedTest
  @CsvSource({
    "L2R_LR, true, 1, 1",
    "L2R_LR, true, 0.3, 1",
    "L2R_LR, false, 1, 1",
    "L2R_LR, false, 70, -1",
    "L2R_LR, true, 1, 2.5",
    "L2R_LR_DUAL, false, 1, 1",
    "L1R_LR, true, 1, 1"
  })
  void modelsEqualLiblinearsBitForBit(SolverType solver, boolean ones, double cost, double bias)
      throws InterruptedException {
    Linear.disableDebugOutput();
    for (int seed = 0; seed < 30; seed++) {
      Random random = new Random(seed);
      Problem problem = randomProblem(random, ones, bias);
      SharedFeatures shared = new SharedFeatures(problem, new Parameter(solver, cost, 0.001));
      for (double rate : new double[] {0, 0.1, 0.5, 0.9, 1}) {
        for (int others : new int[] {1, 4}) {
          int[] classes = new int[problem.l];
          Arrays.setAll(
              classes, row -> random.nextDouble() < rate ? 1 + random.nextInt(others) : 0);
          Model ours = shared.train(classes);

          problem.y = Arrays.stream(classes).asDoubleStream().toArray();
          Model theirs = Linear.train(problem, new Parameter(solver, cost, 0.001));
          assertArrayEquals(theirs.w, ours.w);
          assertEquals(theirs, ours);
        }
      }
    }
  }

  /** Row and feature counts fall on every side of a slice's edge, and some rows are empty. */
  private static Problem randomProblem(Random random, boolean ones, double bias) {
    int features = 1 + random.nextInt(30);
    Problem problem = new Problem();
    problem.l = 1 + random.nextInt(60);
    problem.n = bias < 0 ? features : features + 1;
    problem.bias = bias;
    problem.x = new Feature[problem.l][];
    problem.y = new double[problem.l];
    for (int row = 0; row < problem.l; row++) {
      List<Feature> nodes = new ArrayList<>();
      double density = random.nextDouble();
      for (int index = 1; index <= features; index++) {
        if (random.nextDouble() < density) {
          nodes.add(new FeatureNode(index, ones ? 1 : 10 * random.nextGaussian()));
        }
      }
      if (bias >= 0) {
        nodes.add(new FeatureNode(problem.n, bias));
      }
      problem.x[row] = nodes.toArray(new Feature[0]);
    }
    return problem;
  }

  @Test
  void anotherLiblinearIsRefused() {
    for (Class<?> linear : new Class<?>[] {Later.class, SharedFeaturesTest.class}) {
      assertThrows(IllegalStateException.class, () -> SharedFeatures.requireVersion(linear));
    }
  }

  private static final class Later {
    static final int VERSION = 245;
  }
}
