package dev.patience.jdbc;

import dev.patience.Deadline;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The callers that are borrowing from a pool. Nothing but an interrupt gets one out early. */
final class Waiters {
  private final Map<Thread, Waiter> byThread = new ConcurrentHashMap<>();

  Waiter enter(Deadline limit, boolean probe) {
    Waiter waiter = new Waiter(limit, probe);
    byThread.put(Thread.currentThread(), waiter);
    return waiter;
  }

  boolean isEmpty() {
    return byThread.isEmpty();
  }

  boolean areAllProbes() {
    return !isEmpty() && byThread.values().stream().allMatch(waiter -> waiter.probe);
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

    private final boolean probe;

    private Waiter(Deadline limit, boolean probe) {
      this.probe = probe;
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
