package mlstrat.internal;

import static mlstrat.Fixtures.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import meka.core.MLUtils;
import mlstrat.Fixtures;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weka.core.Instances;

class MekaRelationTest {
  private final Instances data = Fixtures.labelsLast();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "toy: -C 2 | [0, 1] | toy: -C 2",
        "toy: -C -3 -split-number 9 | [1, 2, 3] | toy: -C -3 -split-number 9",
        "toy:-c 1 | [0] | toy:-c 1",
        "toy: -C 2-weka.filters.AllFilter | [0, 1] | toy: -C 2 -weka.filters.AllFilter"
      })
  void givesTheLabelsAndNameThatMekaReads(String name, String labels, String mended)
      throws Exception {
    data.setRelationName(name);
    MekaRelation relation = new MekaRelation(data);
    assertEquals(labels, Arrays.toString(relation.labels()));
    assertEquals(mended, relation.name());

    int count = relation.labels().length;
    data.setRelationName(mended);
    MLUtils.prepareData(data);
    assertEquals(count, data.classIndex());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "2 | AddID-Cfirst-NID",
        "2 | Remove-R4,2",
        "2 | Remove-R4,first",
        "2 | Remove-V-R3",
        "-2 | Remove-Rlast",
        "-2 | StringToWordVector-R1"
      })
  void countIsRefusedAfterFilterThatMayMoveLabels(int count, String filter) {
    data.setRelationName("toy: -C " + count + "-weka.filters.unsupervised.attribute." + filter);
    assertFails(IllegalArgumentException.class, new MekaRelation(data)::labels, "moved", "-R");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Normalize-S1.0-T0.0", "Remove-R3,5-last", "StringToWordVector-R3"})
  void countHoldsAfterFilterThatLeavesLabels(String filter) {
    data.setRelationName("toy: -C 2-weka.filters.unsupervised.attribute." + filter);
    assertArrayEquals(new int[] {0, 1}, new MekaRelation(data).labels());
  }

  @Test
  void labelsThatMekaHasMovedAreFollowed() throws Exception {
    MLUtils.prepareData(data);
    assertArrayEquals(new int[] {0, 1, 2}, new MekaRelation(data).labels());
    assertEquals("toy: -C 3", new MekaRelation(data).name());

    data.setClassIndex(-1);
    assertFails(IllegalArgumentException.class, new MekaRelation(data)::labels, "moved", "-R");
  }

  @Test
  void classIndexThatEqualsTheCountIsNoMove() {
    data.setClassIndex(3);
    assertArrayEquals(new int[] {1, 2, 3}, new MekaRelation(data).labels());
  }
}
