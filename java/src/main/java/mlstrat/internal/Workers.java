package mlstrat.internal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;

/**
 * Keeps workers between splits, since starting Python takes far longer than splitting. A worker
 * serves one thread at a time, and is kept only after a whole reply, so no answer can go astray.
 */
final class Workers {
  static volatile long idleMilliseconds = 5 * 60 * 1000;

  /** Whoever removes an entry owns its worker. The latest comes first, so spare ones expire. */
  private static final Deque<Rest> RESTING = new ConcurrentLinkedDeque<>();

  private Workers() {}

  interface Job {
    Reply run(WorkerProcess worker) throws InterruptedException;
  }

  static Reply use(Python python, Job job) throws InterruptedException {
    for (Rest rest : RESTING) {
      if (rest.worker.python.toString().equals(python.toString()) && RESTING.remove(rest)) {
        try {
          return runAndKeep(rest.worker, job);
        } catch (RuntimeException e) {
          if (!rest.worker.endedByItself()) {
            throw e;
          }
          // It may have died while resting. If this request is the cause, a new one will show it.
          break;
        }
      }
    }
    return runAndKeep(new WorkerProcess(python), job);
  }

  private static Reply runAndKeep(WorkerProcess worker, Job job) throws InterruptedException {
    Reply reply = null;
    try {
      reply = job.run(worker);
      return reply;
    } finally {
      if (reply == null) {
        worker.close();
      } else {
        Rest rest = new Rest(worker);
        RESTING.addFirst(rest);
        CompletableFuture.delayedExecutor(idleMilliseconds, MILLISECONDS, Runnable::run)
            .execute(rest::expire);
      }
    }
  }

  /** One spell between two splits. */
  private static final class Rest {
    final WorkerProcess worker;

    Rest(WorkerProcess worker) {
      this.worker = worker;
    }

    void expire() {
      if (RESTING.remove(this)) {
        worker.close();
      }
    }
  }
}
