package dev.patience;

import org.checkerframework.checker.nullness.qual.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Warns, once, when the timeouts and waits that the user chose outlast the deadlines that arrive.
 *
 * <p>It goes by the longest deadline of a whole window, so a caller in a hurry cannot set it off
 * while anyone else calls. Once a window has its calls, a healthy one only reads a few fields.
 */
final class FitWatch {
  private static final int LEAST_CALLS = 20;
  private static final long LEAST_TIME = 60 * Nanos.SECOND;
  private static final long NOT_ADDED_UP = -1;

  private final String name;
  private final RetryPolicy policy;
  private final TimeLimits limits;

  // Written under the lock.
  private volatile boolean reported;
  private volatile int calls;
  private volatile long windowStartedAt;
  private volatile long longest;
  /** Added up late and on a worker, since that runs the user's interval function. */
  private volatile long chosen = NOT_ADDED_UP;

  private FitWatch(String name, RetryPolicy policy, TimeLimits limits) {
    this.name = name;
    this.policy = policy;
    this.limits = limits;
  }

  /** Returns null if the user chose no timeout and no wait. */
  static @Nullable FitWatch of(String name, RetryPolicy policy, TimeLimits limits) {
    return policy.hasDefaultWaits() && limits.perAttempt == TimeLimits.NONE
        ? null
        : new FitWatch(name, policy, limits);
  }

  void arrived(Deadline callers, long now) {
    long remaining = callers.remainingAt(now);
    if (!reported && (calls < LEAST_CALLS || remaining > longest || isOld(now))) {
      long judged = count(remaining, now);
      if (judged > 0 && judged <= Nanos.MAX && (chosen == NOT_ADDED_UP || chosen > judged)) {
        callers.clock.execute(() -> judge(judged));
      }
    }
  }

  private boolean isOld(long now) {
    return now - windowStartedAt >= LEAST_TIME;
  }

  /** Returns the window's longest deadline if this call closes it, and otherwise 0. */
  private synchronized long count(long remaining, long now) {
    if (calls == 0) {
      windowStartedAt = now;
      longest = 0;
    }
    longest = Math.max(longest, remaining);
    int counted = Math.min(LEAST_CALLS, calls + 1);
    boolean closes = counted == LEAST_CALLS && isOld(now);
    calls = closes ? 0 : counted;
    return closes ? longest : 0;
  }

  private void judge(long longestDeadline) {
    long sum = addUp();
    synchronized (this) {
      chosen = sum;
      if (reported || sum <= longestDeadline) {
        return;
      }
      reported = true;
    }
    LoggerFactory.getLogger(BudgetAudit.class)
        .warn(
            "{}: the timeouts and waits that were chosen add up to {}, but no recent caller had more"
                + " than {} left. Deadlines still hold, so the later attempts may never run. Lower"
                + " the attempt timeout, the waits or maxAttempts.",
            Text.oneLine(name),
            Nanos.format(sum),
            Nanos.format(longestDeadline));
  }

  /** Errs low, so that a warning is always true. Our own waits count as nothing. */
  private long addUp() {
    Waits waits = Waits.of(policy);
    long timeout = limits.perAttempt == TimeLimits.NONE ? 0 : limits.perAttempt;
    // Endless attempts are meant to be cut off, but one retry should fit.
    int retries = waits.endless ? 1 : waits.least.size();
    long sum = timeout;
    for (long wait : waits.least.subList(0, retries)) {
      sum = Nanos.sum(sum, policy.overlaps ? wait : Nanos.sum(wait, timeout));
    }
    return Math.min(sum, limits.perCall);
  }
}
