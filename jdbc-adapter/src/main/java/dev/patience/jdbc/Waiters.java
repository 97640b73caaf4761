package dev.patience.jdbc;

import dev.patience.Deadline;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The callers that are borrowing from a pool. Nothing but an interrupt gets one out early. */
final class Waiters {
  private final Map<Thread, Waiter> byThread = new ConcurrentHashMap<>();

  Waiter enter(Deadline callers, Deadline limit) {
    Waiter waiter = new Waiter(callers, limit);
    byThread.put(Thread.currentThread(), waiter);
    return waiter;
  }

  boolean isEmpty() {
    return byThread.isEmpty();
  }

  boolean areAllProbes() {
    return !isEmpty() && byThread.values().stream().allMatch(waiter -> waiter.callers.isProbe());
  }

  /** Returns whether some waiter's time left is in that range. */
  boolean anyLeavesWithin(Duration least, Duration most) {
    return byThread.values().stream()
        .map(waiter -> waiter.callers.remaining())
        .anyMatch(left -> left.compareTo(least) >= 0 && left.compareTo(most) <= 0);
  }

  boolean includeThisThread() {
    return byThread.containsKey(Thread.currentThread());
  }

  void releaseAll(Throwable failure) {
    byThread.values().forEach(waiter -> waiter.release(failure));
  }

  void releaseOverdue() {
    for (Waiter waiter : byThread.values()) {
      if (waiter.limit.isExpired()) {
        waiter.interrupter.interrupt();
      }
    }
  }

  /** One caller's wait. */
  final class Waiter implements AutoCloseable {
    final Deadline limit;
    final long since = System.nanoTime();
    /** Why the wait is hopeless, once it is. */
    volatile @Nullable Throwable failure;

    private final Interrupter interrupter = new Interrupter();

    private final Deadline callers;

    private Waiter(Deadline callers, Deadline limit) {
      this.callers = callers;
      this.limit = limit;
    }

    private void release(Throwable cause) {
      failure = cause;
      interrupter.interrupt();
    }

    @Override
    public void close() {
      byThread.remove(Thread.currentThread());
      interrupter.close();
    }
  }
}
