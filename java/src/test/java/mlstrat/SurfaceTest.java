package mlstrat;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import mlstrat.internal.Parts;
import mlstrat.internal.Split;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weka.core.Instances;
import weka.core.SerializationHelper;
import weka.knowledgeflow.Flow;
import weka.knowledgeflow.JSONFlowLoader;
import weka.knowledgeflow.StepManager;

/** What a release offered stays. Each pin lists what its release added. */
class SurfaceTest {
  @ParameterizedTest
  @ValueSource(
      strings = {"/v1/surface.txt", "/v2/surface.txt", "/v3/surface.txt", "/v4/surface.txt"})
  void theReleasedSurfaceIsStillThere(String pinned) throws Exception {
    List<String> gone = Files.readAllLines(Path.of(getClass().getResource(pinned).toURI()));
    Set<String> classes = gone.stream().map(line -> line.split(" ")[0]).collect(Collectors.toSet());
    assertFalse(classes.isEmpty());
    for (String name : classes) {
      gone.removeAll(Surface.of(Class.forName(name)));
    }
    assertEquals(List.of(), gone);
  }

  @Test
  void everyComponentSavedByTheSecondReleaseOpensAndSplits() throws Exception {
    List<Object> saved = new ArrayList<>();
    Collections.addAll(saved, SerializationHelper.readAll(resource("/v2/components.ser")));
    saved.add(Flow.loadFlow(resource("/v2/flow.kf"), new JSONFlowLoader()).getSteps().get(0));
    assertEquals(6, saved.size());
    Instances data = Fixtures.withAttribute("patient numeric", id -> id / 2);
    for (Object one : saved) {
      SplitOptions options =
          (SplitOptions) (one instanceof StepManager ? ((StepManager) one).getManagedStep() : one);
      assertEquals("patient", options.getGroupAttribute());
      assertEquals(0.5, options.getEffort());
      assertTrue(options.getPairs() && options.getMissingAsUnknown());
      assertFalse(options.getEqualChance());
      options.setEqualChance(true);
      int[] labels = {2, 3, 4};
      Split split = options.splitter().split(data, labels, Parts.folds(3), text -> {}, () -> false);
      assertEquals(20, split.inPart(0).size());
    }
  }

  private InputStream resource(String name) {
    return getClass().getResourceAsStream(name);
  }
}
