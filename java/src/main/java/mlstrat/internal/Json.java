package mlstrat.internal;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes a request's values. Weka's JSON writer would change backslashes in label names. */
final class Json {
  private Json() {}

  /** A map, list, text, number, boolean or null. */
  static String of(Object value) {
    if (value instanceof Map) {
      return ((Map<?, ?>) value)
          .entrySet().stream()
              .map(entry -> of(entry.getKey()) + ":" + of(entry.getValue()))
              .collect(Collectors.joining(",", "{", "}"));
    }
    if (value instanceof List) {
      return ((List<?>) value).stream().map(Json::of).collect(Collectors.joining(",", "[", "]"));
    }
    return value instanceof String ? quote((String) value) : String.valueOf(value);
  }

  static String quote(String text) {
    StringBuilder json = new StringBuilder("\"");
    for (char c : text.toCharArray()) {
      if (c < ' ' || c > '~' || c == '"' || c == '\\') {
        json.append(String.format("\\u%04x", (int) c));
      } else {
        json.append(c);
      }
    }
    return json.append('"').toString();
  }
}
