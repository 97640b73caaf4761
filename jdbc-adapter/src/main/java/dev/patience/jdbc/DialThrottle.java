package dev.patience.jdbc;

import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Keeps impatient callers from piling threads up on a silent server. It slows attempts down rather
 * than refusing them all, so that the end of the outage is noticed.
 */
final class DialThrottle {
  private static final int FREE = 64;
  private static final long GAP = TimeUnit.MILLISECONDS.toNanos(250);
  /** Reached only where the driver's handshake cannot be bounded, or the limit is long. */
  private static final int MANY = 320;

  private static final long LONG_GAP = TimeUnit.SECONDS.toNanos(5);

  private final Set<CompletableFuture<?>> abandoned = new HashSet<>();
  private long lastAdmitted;

  synchronized boolean admits(long now) {
    int hanging = abandoned.size();
    if (hanging >= FREE && now - lastAdmitted < (hanging >= MANY ? LONG_GAP : GAP)) {
      return false;
    }
    lastAdmitted = now;
    return true;
  }

  /** Counts an attempt that nobody waits for any more. */
  synchronized void countUntilDone(CompletableFuture<?> attempt) {
    abandoned.add(attempt);
    Object unused = attempt.whenComplete((result, failure) -> forget(attempt));
  }

  /** The server answers again, so the attempts that still hang say nothing about new ones. */
  synchronized void reset() {
    abandoned.clear();
  }

  private synchronized void forget(CompletableFuture<?> attempt) {
    abandoned.remove(attempt);
  }
}
