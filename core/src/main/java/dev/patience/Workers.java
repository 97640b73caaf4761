package dev.patience;

import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Runs alarms' actions and async retries. A burst of quick actions needs few threads, but some
 * block for seconds and must not delay the rest. So the pool doubles while its queue is stuck.
 */
final class Workers implements Executor {
  private static final int USUAL_THREADS = 2;
  private static final long CHECK_EVERY = 2 * Nanos.MILLISECOND;
  /** Fewer actions than this between two checks means that they block. */
  private static final int BRISK_PACE = 8;

  @SuppressWarnings("ErroneousThreadPoolConstructorChecker") // resize raises the core size.
  private final ThreadPoolExecutor pool =
      new ThreadPoolExecutor(
          USUAL_THREADS,
          Integer.MAX_VALUE,
          Daemons.IDLE_NANOS,
          TimeUnit.NANOSECONDS,
          new LinkedBlockingQueue<>(),
          Daemons.named("worker"));

  private final AtomicBoolean watching = new AtomicBoolean();
  private final Clock clock;

  Workers(Clock clock) {
    this.clock = clock;
    pool.allowCoreThreadTimeOut(true);
  }

  @Override
  public void execute(Runnable action) {
    pool.execute(() -> Guarded.run(action));
    watchQueue();
  }

  private void watchQueue() {
    if (pool.getQueue().isEmpty() || !watching.compareAndSet(false, true)) {
      return;
    }
    long doneBefore = pool.getCompletedTaskCount();
    clock.arm(
        new TimerEntry(clock.nanoTime() + CHECK_EVERY) {
          @Override
          boolean ringsOnTimerThread() {
            return true;
          }

          @Override
          void ring() {
            try {
              resize(pool.getCompletedTaskCount() - doneBefore);
            } finally {
              watching.set(false);
              watchQueue();
            }
          }
        });
  }

  private void resize(long done) {
    int threads = pool.getPoolSize();
    int unserved = pool.getQueue().size() - (threads - pool.getActiveCount());
    if (unserved > 0 && done < BRISK_PACE) {
      try {
        pool.setCorePoolSize(threads + Math.min(unserved, threads));
      } finally {
        // The new threads stay until they are idle.
        pool.setCorePoolSize(USUAL_THREADS);
      }
    }
  }
}
