package mlstrat.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PythonTest {
  @Test
  void isFoundByOptionThenVariableThenRecordThenPath(@TempDir Path folder) throws Exception {
    Files.writeString(folder.resolve(Python.RECORD), "/é/my envs/python\r\n");
    List<Path> records = List.of(folder.resolve("absent"), folder);
    Map<String, String> variable = Map.of(Python.VARIABLE, "variable");

    assertEquals("option", Python.find("option", variable, records).command);
    assertEquals("variable", Python.find("", variable, records).command);
    assertEquals("/é/my envs/python", Python.find("", Map.of(), records).command);
    assertTrue(Python.find("", Map.of(), List.of()).command.matches("python3?"));
  }
}
