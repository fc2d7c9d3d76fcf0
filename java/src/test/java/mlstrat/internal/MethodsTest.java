package mlstrat.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.stream.Collectors;
import meka.experiment.evaluators.StratifiedCrossValidation;
import mlstrat.Fixtures;
import org.junit.jupiter.api.Test;
import weka.core.SelectedTag;
import weka.core.Tag;
import weka.filters.unsupervised.instance.MultiLabelStratify;

class MethodsTest {
  @Test
  void theDropDownsEqualPythonsTable() throws Exception {
    String program = "from mlstrat_weka.splitting.methods import METHODS; print(*METHODS, end='')";
    Process python = new ProcessBuilder(Fixtures.PYTHON, "-c", program).start();
    String table = new String(python.getInputStream().readAllBytes(), UTF_8);

    assertEquals(0, python.waitFor());
    assertEquals(table, choices(new MultiLabelStratify().getMethod()));
    assertEquals(table, choices(new StratifiedCrossValidation().getMethod()));
  }

  @Test
  void anUnknownNameIsKeptForPythonToJudge() {
    assertEquals("newer", Methods.select("newer").getSelectedTag().getReadable());
  }

  private static String choices(SelectedTag tag) {
    return Arrays.stream(tag.getTags()).map(Tag::getReadable).collect(Collectors.joining(" "));
  }
}
