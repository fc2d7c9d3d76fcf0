package mlstrat.bridge;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Collects what one thread prints, while other threads print as before.
 *
 * <p>Mulan and LibLINEAR chatter on standard output. Mulan also prints an exception and carries on,
 * so the transcript is often the only place that holds the cause of a failure.
 */
public final class Transcript implements AutoCloseable {
  private static final int MOST_BYTES = 1 << 20;
  private static final Pattern EXCEPTION =
      Pattern.compile("^[\\w.$]+(Exception|Error)\\b.*$", Pattern.MULTILINE);
  private static final ThreadLocal<Transcript> CURRENT = new InheritableThreadLocal<>();

  static {
    System.setOut(divert(System.out));
    System.setErr(divert(System.err));
  }

  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
  private final Transcript outer = CURRENT.get();

  /** Starts collecting on this thread, until it is closed. */
  public Transcript() {
    CURRENT.set(this);
  }

  /** The first line that names an exception. */
  Optional<String> firstException() {
    Matcher line = EXCEPTION.matcher(printed.toString());
    return line.find() ? Optional.of(line.group()) : Optional.empty();
  }

  @Override
  public void close() {
    CURRENT.set(outer);
  }

  private static PrintStream divert(PrintStream original) {
    OutputStream router =
        new OutputStream() {
          @Override
          public void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
          }

          @Override
          public void write(byte[] bytes, int offset, int length) {
            Transcript transcript = CURRENT.get();
            if (transcript == null) {
              original.write(bytes, offset, length);
              original.flush();
            } else if (transcript.printed.size() < MOST_BYTES) {
              transcript.printed.write(bytes, offset, length);
            }
          }
        };
    return new PrintStream(router, true);
  }
}
