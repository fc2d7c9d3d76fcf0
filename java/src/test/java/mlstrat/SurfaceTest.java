package mlstrat;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** What a release offered stays. Adding passes, and removing or changing fails. */
class SurfaceTest {
  @Test
  void theReleasedSurfaceIsStillThere() throws Exception {
    List<String> gone =
        Files.readAllLines(Path.of(getClass().getResource("/v1/surface.txt").toURI()));
    Set<String> classes = gone.stream().map(line -> line.split(" ")[0]).collect(Collectors.toSet());
    assertFalse(classes.isEmpty());
    for (String name : classes) {
      gone.removeAll(Surface.of(Class.forName(name)));
    }
    assertEquals(List.of(), gone);
  }
}
