package mlstrat.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import mlstrat.SplitException;

/** A running Python worker. Closing it ends the process and its children. */
final class WorkerProcess {
  private static final int ERROR_CHARACTERS_KEPT = 2000;
  private static final int POLL_MILLISECONDS = 50;
  private static final int LAST_WORDS_MILLISECONDS = 5000;

  /** Not {@code -m}, under which the worker of 0.1.0 would wait for ever for its input to end. */
  private static final String SPLITTER = "from mlstrat_weka.worker import serve; serve()";

  final Python python;
  private final Process process;
  private final Thread shutdownHook = new Thread(this::kill);
  private final StringBuffer errors = new StringBuffer();
  private final Future<?> errorReader;
  private final BufferedReader output;
  private boolean endedByItself;

  /** The worker that splits. */
  WorkerProcess(Python python) {
    this(python, SPLITTER, Map.of());
  }

  WorkerProcess(Python python, String program, Map<String, String> environment) {
    this.python = python;
    ProcessBuilder builder = new ProcessBuilder(python.command, "-c", program);
    builder.environment().putAll(environment);
    builder.environment().put("PYTHONIOENCODING", "utf-8");
    // Otherwise a random.py among the user's files would be imported in place of the real one.
    builder.environment().put("PYTHONSAFEPATH", "1");
    try {
      process = builder.start();
    } catch (IOException e) {
      throw new SplitException("Cannot start " + python + ".\n" + Python.REMEDY, e);
    }
    Runtime.getRuntime().addShutdownHook(shutdownHook);
    output = new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8));
    errorReader = inBackground(this::drainErrors);
  }

  /**
   * Sends the request and returns the lines of the reply, of which there is at least one. After
   * each line, {@code continues} sees all lines so far, and says whether more will come.
   */
  List<String> exchange(
      String request, Predicate<List<String>> continues, int timeLimit, BooleanSupplier cancelled)
      throws InterruptedException {
    errors.setLength(0);
    inBackground(() -> send(request));
    Future<List<String>> reply = inBackground(() -> readReply(continues));
    long start = System.nanoTime();
    while (!Thread.interrupted() && !cancelled.getAsBoolean()) {
      // Asked first, so that a worker which has ended still has time for its output to be read.
      boolean isAlive = process.isAlive();
      try {
        return reply.get(isAlive ? POLL_MILLISECONDS : LAST_WORDS_MILLISECONDS, MILLISECONDS);
      } catch (ExecutionException e) {
        throw exitFailure();
      } catch (TimeoutException e) {
        if (!isAlive) {
          // A stray child of the worker holds the pipe open.
          throw exitFailure();
        }
      }
      if (timeLimit > 0 && System.nanoTime() - start > SECONDS.toNanos(timeLimit)) {
        throw failure(
            "gave no answer within " + timeLimit + " s",
            "Raise the time limit, or set it to 0 for none. The first split after an install"
                + " takes longer, since it compiles the methods.");
      }
    }
    throw new InterruptedException("The split was stopped.");
  }

  /** Whether the last exchange failed because the process was gone. */
  boolean endedByItself() {
    return endedByItself;
  }

  /** The exception for output that is not a valid reply. */
  SplitException junk(String what) throws InterruptedException {
    return failure(
        "printed " + what,
        "Check that it is a Python with mlstrat-weka, and that no start-up script prints"
            + " anything. 'mlstrat doctor' checks the set-up.");
  }

  private SplitException exitFailure() throws InterruptedException {
    endedByItself = true;
    if (!process.waitFor(LAST_WORDS_MILLISECONDS, MILLISECONDS) || process.exitValue() == 0) {
      return junk("no whole answer");
    }
    if (errorOutput().contains("cannot import name 'serve'")) {
      return Reply.mismatch(python, "0.1.0", "1");
    }
    if (errorOutput().contains("No module named 'mlstrat_weka.plugin.tab'")) {
      return failure("has an mlstrat-weka that is older than this tab", "Upgrade it.");
    }
    if (errorOutput().contains("No module named 'mlstrat_weka'")) {
      return failure("does not have the package mlstrat-weka", Python.REMEDY);
    }
    return failure(
        "stopped with exit code " + process.exitValue(),
        "Run 'mlstrat doctor' with that Python, and check that there is enough free memory.");
  }

  private SplitException failure(String what, String remedy) throws InterruptedException {
    kill();
    String end = errorOutput();
    String details = end.isEmpty() ? "" : "\nIts error output ends with:\n" + end;
    return new SplitException(python + " " + what + ".\n" + remedy + details, null);
  }

  private String errorOutput() throws InterruptedException {
    try {
      errorReader.get(1, SECONDS);
    } catch (ExecutionException | TimeoutException e) {
      // What has arrived so far is still worth showing.
    }
    return errors.toString().strip();
  }

  private Void send(String request) throws IOException {
    // A worker that ends early breaks this pipe; its exit code and output then tell why.
    OutputStream input = process.getOutputStream();
    input.write((request + "\n").getBytes(UTF_8));
    input.flush();
    return null;
  }

  private List<String> readReply(Predicate<List<String>> continues) throws IOException {
    List<String> lines = new ArrayList<>();
    boolean goesOn = true;
    while (goesOn) {
      String line = output.readLine();
      if (line == null) {
        throw new EOFException();
      }
      // With empty lines, a busy worker finds out whether this JVM is still there.
      if (!line.isEmpty()) {
        lines.add(line);
        goesOn = continues.test(lines);
      }
    }
    return lines;
  }

  private Void drainErrors() throws IOException {
    Reader reader = new InputStreamReader(process.getErrorStream(), UTF_8);
    char[] buffer = new char[8192];
    for (int count = reader.read(buffer); count >= 0; count = reader.read(buffer)) {
      errors.append(buffer, 0, count);
      errors.delete(0, Math.max(0, errors.length() - ERROR_CHARACTERS_KEPT));
    }
    return null;
  }

  private static <T> Future<T> inBackground(Callable<T> job) {
    FutureTask<T> task = new FutureTask<>(job);
    Thread thread = new Thread(task, "mlstrat worker pipe");
    thread.setDaemon(true);
    thread.start();
    return task;
  }

  private void kill() {
    if (process.isAlive()) {
      // A launcher, such as a virtual environment's on Windows, runs the real Python as its child.
      ProcessHandle[] children = process.descendants().toArray(ProcessHandle[]::new);
      // Through the handle, which leaves the pipes open for the last of the error output.
      process.toHandle().destroyForcibly();
      for (ProcessHandle child : children) {
        child.destroyForcibly();
      }
      process.onExit().join();
    }
  }

  void close() {
    kill();
    try {
      Runtime.getRuntime().removeShutdownHook(shutdownHook);
    } catch (IllegalStateException e) {
      // The JVM is shutting down already.
    }
  }
}
