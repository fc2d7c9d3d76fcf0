package mlstrat.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Reader;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import mlstrat.SplitException;

/** One run of the Python worker. Closing it ends the process and its children. */
final class WorkerProcess implements AutoCloseable {
  private static final int ERROR_CHARACTERS_KEPT = 2000;
  private static final int POLL_MILLISECONDS = 50;

  final Python python;
  private final Process process;
  private final Thread shutdownHook = new Thread(this::kill);
  private final StringBuffer errors = new StringBuffer();
  private final Future<?> errorReader;

  WorkerProcess(Python python) {
    this.python = python;
    ProcessBuilder builder = new ProcessBuilder(python.command, "-m", "mlstrat_weka.worker");
    builder.environment().put("PYTHONIOENCODING", "utf-8");
    // Otherwise a random.py among the user's files would be imported in place of the real one.
    builder.environment().put("PYTHONSAFEPATH", "1");
    try {
      process = builder.start();
    } catch (IOException e) {
      throw new SplitException("Cannot start " + python + ".\n" + Python.REMEDY, e);
    }
    Runtime.getRuntime().addShutdownHook(shutdownHook);
    errorReader = inBackground(this::drainErrors);
  }

  /** Sends the request and returns what the worker printed, once it has ended well. */
  String exchange(String request, int maxReplyBytes, int timeLimit, BooleanSupplier cancelled)
      throws InterruptedException {
    inBackground(() -> send(request));
    Future<byte[]> reply = inBackground(() -> readReply(maxReplyBytes));
    long start = System.nanoTime();
    while (!process.waitFor(POLL_MILLISECONDS, MILLISECONDS)) {
      if (cancelled.getAsBoolean()) {
        throw new InterruptedException("The split was cancelled.");
      }
      if (timeLimit > 0 && System.nanoTime() - start > SECONDS.toNanos(timeLimit)) {
        throw failure(
            "gave no answer within " + timeLimit + " s",
            "Raise the time limit, or set it to 0 for none. The first split after an install"
                + " takes longer, since it compiles the methods.");
      }
    }
    byte[] bytes;
    try {
      // The wait is bounded because a stray child of the worker could hold the pipe open.
      bytes = reply.get(10, SECONDS);
    } catch (ExecutionException | TimeoutException e) {
      throw junk("output that could not be read to its end");
    }
    if (bytes.length >= maxReplyBytes) {
      throw junk("far more than an answer takes");
    }
    if (process.exitValue() != 0) {
      throw exitFailure();
    }
    return new String(bytes, UTF_8);
  }

  /** The exception for output that is not a valid reply. */
  SplitException junk(String what) throws InterruptedException {
    return failure(
        "printed " + what,
        "Check that it is a Python with mlstrat-weka, and that no start-up script prints"
            + " anything. 'mlstrat doctor' checks the set-up.");
  }

  private SplitException exitFailure() throws InterruptedException {
    if (errorOutput().contains("No module named 'mlstrat_weka'")) {
      return failure("does not have the package mlstrat-weka", Python.REMEDY);
    }
    return failure(
        "stopped with exit code " + process.exitValue(),
        "Run 'mlstrat doctor' with that Python, and check that there is enough free memory.");
  }

  private SplitException failure(String what, String remedy) throws InterruptedException {
    kill();
    String output = errorOutput();
    String details = output.isEmpty() ? "" : "\nIts error output ends with:\n" + output;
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
    try (OutputStream input = process.getOutputStream()) {
      input.write(request.getBytes(UTF_8));
    }
    return null;
  }

  private byte[] readReply(int maxBytes) throws IOException {
    byte[] bytes = process.getInputStream().readNBytes(maxBytes);
    if (bytes.length >= maxBytes) {
      kill();
    }
    return bytes;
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

  @Override
  public void close() {
    kill();
    try {
      Runtime.getRuntime().removeShutdownHook(shutdownHook);
    } catch (IllegalStateException e) {
      // The JVM is shutting down already.
    }
  }
}
