package dev.patience;

import io.github.resilience4j.timelimiter.TimeLimiter;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * A retrier's own caps on a call and on each attempt. The {@link TimeLimiter} gives the second, and
 * hears each outcome. We enforce it, since a limiter's duration cannot follow a deadline.
 */
final class TimeLimits {
  static final long NONE = Long.MAX_VALUE;

  final @Nullable TimeLimiter limiter;
  final boolean cancelsFutures;
  final long perCall;
  final long perAttempt;
  final long minAttemptTime;
  final boolean interrupts;
  private final String callOrigin;
  private final String attemptOrigin;

  TimeLimits(
      String name,
      long perCall,
      @Nullable TimeLimiter limiter,
      long minAttemptTime,
      boolean interrupts) {
    this.limiter = limiter;
    this.perCall = perCall;
    this.minAttemptTime = minAttemptTime;
    this.interrupts = interrupts;
    this.perAttempt =
        limiter == null ? NONE : Nanos.of(limiter.getTimeLimiterConfig().getTimeoutDuration());
    this.cancelsFutures =
        limiter == null || limiter.getTimeLimiterConfig().shouldCancelRunningFuture();
    this.callOrigin = "the total limit of " + name;
    this.attemptOrigin = "the attempt timeout of " + name;
  }

  Deadline forCall(Deadline callers, long now) {
    return callers.limitedTo(perCall, now, callOrigin);
  }

  Deadline forAttempt(Deadline call, long now) {
    return call.limitedTo(perAttempt, now, attemptOrigin);
  }

  void reportSuccess() {
    if (limiter != null) {
      limiter.onSuccess();
    }
  }

  void reportFailure(Throwable failure) {
    if (limiter != null) {
      limiter.onError(failure);
    }
  }

  /** Returns the same limits, on a TimeLimiter that nobody watches. */
  TimeLimits unwatched(String name) {
    TimeLimiter same =
        limiter == null ? null : TimeLimiter.of(name, limiter.getTimeLimiterConfig());
    return new TimeLimits(name, perCall, same, minAttemptTime, interrupts);
  }
}
