package dev.patience;

import dev.patience.Listener.Outcome;
import dev.patience.Listener.Work;
import java.time.Duration;

/** Tells a retrier's listener and its log about calls. With no listener it allocates nothing. */
final class CallReporter {
  final Listener listener;
  private final String name;
  private final RateLimitedLog log;
  private final boolean heard;

  CallReporter(String name, Listener listener) {
    this(name, listener, new RateLimitedLog(Retrier.class));
  }

  private CallReporter(String name, Listener listener, RateLimitedLog log) {
    this.name = name;
    this.listener = listener;
    this.log = log;
    this.heard = listener != Listeners.NONE;
  }

  CallReporter and(Listener other) {
    return new CallReporter(name, Listener.all(listener, other), log);
  }

  void attemptEnded(RunningAttempt attempt, Outcome outcome, long now) {
    if (!heard) {
      return;
    }
    if (attempt.wasStopped()) {
      listener.cancelled(name, Work.ATTEMPT);
    }
    listener.attemptEnded(
        name, attempt.number(), outcome, Duration.ofNanos(now - attempt.startedAt));
    if (outcome == Outcome.SUCCEEDED && attempt.deadline().isExpiredAt(now)) {
      lateResult();
    }
  }

  void lateResult() {
    listener.lateResult(name);
  }

  void retrying(int nextAttempt, long wait) {
    listener.retrying(name, nextAttempt, Duration.ofNanos(wait));
  }

  void succeeded(Call<?> call, long now) {
    if (heard && !call.rules.background) {
      listener.succeeded(name, Duration.ofNanos(now - call.startedAt), call.deadline);
    }
  }

  void gaveUp(Call<?> call, GaveUp why, boolean worthALine, long now) {
    if (call.rules.background) {
      return;
    }
    if (worthALine) {
      log.warn(why.getMessage(), null, now);
    }
    listener.gaveUp(name, why, Duration.ofNanos(now - call.startedAt), call.deadline);
  }
}
