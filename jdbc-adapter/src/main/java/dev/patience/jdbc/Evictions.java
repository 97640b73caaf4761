package dev.patience.jdbc;

import dev.patience.Daemons;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Gives dead connections back on other threads. While borrowers wait, DBCP2 makes the replacement
 * on the thread that gave one back, and a silent handshake would hold it for ever.
 */
final class Evictions {
  private static final long USUAL_MILLIS = 25;
  /** One that is stuck keeps a place in its pool, so the pools' sizes bound these. */
  private static final Executor THREADS = Daemons.pool("evict", Integer.MAX_VALUE);

  private Evictions() {}

  /** Waits for as long as an eviction takes when it does not connect. */
  static void run(Runnable eviction) {
    CompletableFuture<Void> done = CompletableFuture.runAsync(eviction, THREADS);
    boolean interrupted = Thread.interrupted();
    try {
      done.get(USUAL_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException interrupt) {
      interrupted = true;
    } catch (ExecutionException | TimeoutException slow) {
      // It goes on by itself.
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
