package mlstrat.internal;

import java.io.IOException;
import java.io.StreamTokenizer;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Writes a request, and reads a stored report. The plugin is one jar with no library, and Weka's
 * JSON classes would change backslashes in names and fail on numbers such as 1e-05.
 */
final class Json {
  private static final int DEEPEST = 100;
  private static final Pattern ESCAPE =
      Pattern.compile("\\\\(?:u(?!00[0-7])(\\p{XDigit}{4})|.)");

  private Json() {}

  /** Maps and lists of texts. Numbers, true and false stay as they are written. */
  static Object parse(String json) throws IOException {
    StreamTokenizer tokens = new StreamTokenizer(new StringReader(withLetters(json)));
    tokens.resetSyntax();
    tokens.wordChars('!', '~');
    "{}[]:,".chars().forEach(tokens::ordinaryChar);
    tokens.whitespaceChars(0, ' ');
    tokens.quoteChar('"');
    return value(tokens, 0);
  }

  /** Python writes a letter beyond ASCII as its code, which the tokenizer would not read. */
  private static String withLetters(String json) {
    return ESCAPE
        .matcher(json)
        .replaceAll(
            escape -> {
              if (escape.group(1) == null) {
                return Matcher.quoteReplacement(escape.group());
              }
              return Character.toString((char) Integer.parseInt(escape.group(1), 16));
            });
  }

  private static Object value(StreamTokenizer tokens, int depth) throws IOException {
    int first = tokens.nextToken();
    if (first == '"' || first == StreamTokenizer.TT_WORD) {
      return first != '"' && tokens.sval.equals("null") ? null : tokens.sval;
    }
    require(tokens, (first == '{' || first == '[') && depth < DEEPEST);
    Map<Object, Object> members = new HashMap<>();
    List<Object> items = new ArrayList<>();
    int last = first == '{' ? '}' : ']';
    if (tokens.nextToken() != last) {
      tokens.pushBack();
      do {
        Object item = value(tokens, depth + 1);
        if (first == '{') {
          require(tokens, tokens.nextToken() == ':');
          members.put(item, value(tokens, depth + 1));
        } else {
          items.add(item);
        }
      } while (tokens.nextToken() == ',');
      require(tokens, tokens.ttype == last);
    }
    return first == '{' ? members : items;
  }

  private static void require(StreamTokenizer tokens, boolean isExpected) throws IOException {
    if (!isExpected) {
      throw new IOException("line " + tokens.lineno() + " is not JSON");
    }
  }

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
