package dev.patience;

import dev.patience.GaveUp.Reason;
import dev.patience.Listener.Outcome;
import dev.patience.Setback.NoFailure;
import dev.patience.StopRule.Decision;
import java.util.concurrent.TimeoutException;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * The decisions of one call. {@link BlockingCall} and {@link AsyncCall} only carry them out, which
 * is why they decide alike. Not thread-safe.
 */
final class Call<T> {
  final Retrier retrier;
  final CallRules<T> rules;
  final Deadline deadline;
  final long startedAt;
  private int attempts;
  /** Made at the first setback, so that a healthy call does not pay for it. */
  private @Nullable History history;

  Call(Retrier retrier, CallRules<T> rules, Deadline callers) {
    this.retrier = retrier;
    this.rules = rules;
    this.startedAt = callers.clock.nanoTime();
    this.deadline = retrier.limits.forCall(callers, startedAt);
    retrier.quota.countCall(startedAt);
    if (retrier.fitWatch != null && !rules.background) {
      retrier.fitWatch.arrived(callers, startedAt);
    }
  }

  int nextAttemptNumber() {
    return ++attempts;
  }

  boolean isLatest(RunningAttempt attempt) {
    return attempt.number() == attempts;
  }

  /** Judges a result. Returns null if the call has succeeded. */
  @SuppressWarnings("NullAway") // A null result is judged like any other.
  @Nullable Setback returned(RunningAttempt attempt, @Nullable T result, long now) {
    retrier.limits.reportSuccess();
    Verdict verdict = rules.results.apply(result);
    if (!verdict.accepts()) {
      noteRejected(attempt, verdict.what, now);
      NoFailure rejection = new NoFailure(verdict.what, false, null);
      return new Setback(rejection, verdict.stop, verdict.requestedWait);
    }
    if (!rules.hidesResults && retrier.policy.rejects(result)) {
      noteRejected(attempt, "rejected result", now);
      return new Setback(new NoFailure("rejected result", true, result), null, 0);
    }
    long allowed = attempt.deadline().remainingAt(attempt.startedAt);
    retrier.latencies.succeeded(now - attempt.startedAt, allowed, now);
    if (history == null) {
      retrier.policy.succeededAtFirstTry();
    } else {
      history.events.succeeded();
    }
    retrier.reporter.attemptEnded(attempt, Outcome.SUCCEEDED, now);
    retrier.reporter.succeeded(this, now);
    return null;
  }

  private void noteRejected(RunningAttempt attempt, String what, long now) {
    history().timeline.add(attempt, what, now);
    retrier.reporter.attemptEnded(attempt, Outcome.FAILED, now);
  }

  /**
   * Judges a failure.
   *
   * @param interruptedByUs whether we interrupted the attempt; any other interrupt ends the call
   */
  Setback failed(RunningAttempt attempt, Throwable thrown, boolean interruptedByUs, long now) {
    boolean interrupted = thrown instanceof InterruptedException && !interruptedByUs;
    boolean late =
        !interrupted && !(thrown instanceof Error) && attempt.deadline().isExpiredAt(now);
    boolean outOfTime = late && deadline.isExpiredAt(now);
    Throwable failure = late && !outOfTime ? asTimeout(attempt, thrown) : thrown;
    retrier.limits.reportFailure(late ? asTimeout(attempt, failure) : failure);
    if (late) {
      retrier.latencies.cutShort();
    }

    Verdict verdict = rules.failures.apply(failure);
    String how = late ? "out of time" : failure.getClass().getSimpleName();
    history().failed(attempt, failure, (how + " " + verdict.what).trim(), outOfTime, now);

    retrier.reporter.attemptEnded(attempt, late ? Outcome.TIMED_OUT : Outcome.FAILED, now);

    Reason stop;
    if (outOfTime) {
      stop = Reason.DEADLINE_EXCEEDED;
    } else if (interrupted) {
      stop = Reason.INTERRUPTED;
    } else {
      stop = whyNotRetryable(failure, verdict, late);
    }
    return new Setback(failure, stop, verdict.requestedWait);
  }

  private @Nullable Reason whyNotRetryable(Throwable failure, Verdict verdict, boolean timedOut) {
    if (OutcomeUnknown.isMarked(failure)) {
      return Reason.OUTCOME_UNKNOWN;
    }
    if (verdict.stop != null) {
      return verdict.stop;
    }
    if (failure instanceof Error || !retrier.policy.retries(failure)) {
      return Reason.NOT_RETRYABLE;
    }
    boolean multiplies = !timedOut && history().innerSpentRetries();
    return multiplies && !retrier.policy.retriesAlreadyRetried ? Reason.ALREADY_RETRIED : null;
  }

  private static Throwable asTimeout(RunningAttempt attempt, Throwable thrown) {
    return thrown instanceof TimeoutException ? thrown : new AttemptTimeout(attempt, thrown);
  }

  /**
   * Applies the stop rule, and spends nothing.
   *
   * @param waited how much of the backoff has passed already
   */
  Decision plan(Setback setback, long waited, long now) {
    if (setback.stop != null) {
      return Decision.stop(setback.stop);
    }
    RetryPolicy policy = retrier.policy;
    int attemptsLeft = policy.maxAttempts - attempts;
    if (attemptsLeft > 0 && history != null && history.squeezed) {
      return Decision.stop(Reason.NO_TIME_FOR_RETRY);
    }
    long backoff = attemptsLeft > 0 ? policy.waitAfter(attempts, setback.failure, clock()) : 0;
    if (backoff < 0) {
      return Decision.stop(Reason.NOT_RETRYABLE);
    }
    return StopRule.plan(
        attemptsLeft,
        Math.max(0, backoff - waited),
        policy.hasDefaultWaits(),
        setback.requestedWait,
        retrier.attemptCost(),
        deadline.remainingAt(now));
  }

  /** Makes a planned retry real, if it still fits and the quota allows, and announces it. */
  Decision commit(Setback setback, Decision plan, long now) {
    if (plan.stop != null) {
      return plan;
    }
    long cost = retrier.attemptCost();
    long remaining = deadline.remainingAt(now);
    if (!StopRule.fits(plan.wait, cost, remaining)) {
      return Decision.stop(Reason.NO_TIME_FOR_RETRY);
    }
    if (!retrier.quota.trySpend(now, plan.squeezed)) {
      return Decision.stop(Reason.QUOTA_SPENT);
    }
    history().squeezed = plan.squeezed;
    // A user's Retry draws its jitter again for the event. Keep its word where that is possible.
    long announced = history().events.retrying(attempts, setback.failure, plan.wait);
    boolean usable =
        announced >= setback.requestedWait && StopRule.fits(announced, cost, remaining);
    Decision retry =
        usable && !retrier.policy.overlaps ? new Decision(null, announced, plan.squeezed) : plan;
    retrier.reporter.retrying(attempts + 1, retry.wait);
    return retry;
  }

  /** Notes an attempt that is still running when the call fails. */
  void abandoned(RunningAttempt attempt, long now) {
    history().timeline.add(attempt, "no answer", now);
  }

  /** Ends the call. Returns what it fails with, or null if the caller gets the rejected result. */
  @Nullable Throwable giveUp(Setback setback, Reason reason, long now) {
    return reason == Reason.DEADLINE_EXCEEDED && setback.isFailure()
        ? outOfTime(now)
        : history().giveUp(setback, reason, attempts, now);
  }

  DeadlineExceededException outOfTime(long now) {
    return history().outOfTime(attempts, now);
  }

  Clock clock() {
    return deadline.clock;
  }

  private History history() {
    if (history == null) {
      history = new History(this);
    }
    return history;
  }
}
