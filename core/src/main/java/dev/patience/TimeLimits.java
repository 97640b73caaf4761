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
  private final String callOrigin;
  private final String attemptOrigin;

  TimeLimits(String name, long perCall, @Nullable TimeLimiter limiter) {
    this.limiter = limiter;
    this.perCall = perCall;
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
}
