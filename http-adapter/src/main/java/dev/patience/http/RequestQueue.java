package dev.patience.http;

import dev.patience.Deadline;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;

/**
 * Shows the filters how long a request waited for a worker, which a server does not tell them.
 *
 * <pre>{@code
 * server.setExecutor(RequestQueue.timing(Executors.newFixedThreadPool(16)));
 * }</pre>
 *
 * <p>The wait then counts against the request's deadline. That alone does not cure an overload:
 * every request would reach a worker with almost no time left, and miss. So one that is unlikely to
 * finish gives its turn to those behind it.
 */
public final class RequestQueue implements Executor {
  private static final ThreadLocal<Turn> CURRENT = new ThreadLocal<>();
  private static final int SMOOTHING = 8;

  private final Executor workers;
  private final LongSupplier nanoTime;
  private final AtomicInteger waiting = new AtomicInteger();
  /**
   * A moving average of a request's time in a worker. A race loses one sample, which does no harm.
   */
  private volatile long usualNanos;

  RequestQueue(Executor workers, LongSupplier nanoTime) {
    this.workers = Objects.requireNonNull(workers, "workers");
    this.nanoTime = nanoTime;
  }

  /** Wraps the executor of the JDK's server or of Tomcat. Shutting it down stays your job. */
  public static Executor timing(Executor workers) {
    return workers instanceof RequestQueue ? workers : new RequestQueue(workers, System::nanoTime);
  }

  @Override
  public void execute(Runnable task) {
    Turn turn = new Turn(task);
    waiting.incrementAndGet();
    try {
      workers.execute(turn);
    } catch (RuntimeException refused) {
      turn.leaveQueue();
      throw refused;
    }
  }

  /**
   * For a deadline's origin, or a short one would look like a wrong setting. Ask before {@link
   * #lessWait}.
   */
  static String describeWait() {
    Turn turn = CURRENT.get();
    long millis =
        turn == null || turn.requests > 0 ? 0 : TimeUnit.NANOSECONDS.toMillis(turn.waited);
    return millis == 0 ? "" : " (less " + millis + " ms in the queue)";
  }

  /**
   * Takes the wait of this thread's request off a deadline that counts from now.
   *
   * @param mayRefuse whether a request that should give up its turn gets an expired deadline
   */
  static Deadline lessWait(Deadline deadline, boolean mayRefuse) {
    Turn turn = CURRENT.get();
    // Tomcat may go on to a connection's next request, which has not waited.
    if (turn == null || ++turn.requests > 1) {
      return deadline;
    }
    return deadline.isBounded() ? turn.admit(deadline, mayRefuse) : deadline;
  }

  private final class Turn implements Runnable {
    private final Runnable task;
    private final long queuedAt = nanoTime.getAsLong();
    private boolean queued = true;
    private long waited;
    private int requests;
    /** The time that the handler was given: zero unless one ran under a deadline. */
    private long allowed;

    Turn(Runnable task) {
      this.task = task;
    }

    @Override
    public void run() {
      leaveQueue();
      long startedAt = nanoTime.getAsLong();
      waited = startedAt - queuedAt;
      CURRENT.set(this);
      try {
        task.run();
      } finally {
        CURRENT.remove();
        if (allowed > 0) {
          // Capped, since a stream may keep its worker for hours.
          long took = Math.min(allowed, (nanoTime.getAsLong() - startedAt) / requests);
          long usual = usualNanos;
          usualNanos = usual + (took - usual) / SMOOTHING;
        }
      }
    }

    void leaveQueue() {
      if (queued) {
        queued = false;
        waiting.decrementAndGet();
      }
    }

    Deadline admit(Deadline fromNow, boolean mayRefuse) {
      Deadline deadline = fromNow.minus(Duration.ofNanos(waited));
      long left = deadline.remaining().toNanos();
      // Twice the average, so that most finish, and so that handlers cut short still raise it.
      if (mayRefuse && waited > left && left < 2 * usualNanos && waiting.get() > 0) {
        return deadline.minus(Duration.ofNanos(left));
      }
      allowed = left;
      return deadline;
    }
  }
}
