package dev.patience;

import dev.patience.GaveUp.Reason;
import org.checkerframework.checker.nullness.qual.Nullable;

/** What has gone wrong in one call so far, and how that is told when the call gives up. */
final class History {
  final Timeline timeline;
  final RetryEvents events;
  /** A wait has been shrunk, which happens once. */
  boolean squeezed;

  private final Call<?> call;
  private final Deadline deadline;
  private final long startedAt;
  private @Nullable Throwable lastRealFailure;
  /** The give-up of a call that ran inside the attempt that failed last. */
  private @Nullable GaveUp inner;

  History(Call<?> call) {
    this.call = call;
    this.deadline = call.deadline;
    this.startedAt = call.startedAt;
    this.timeline = new Timeline(startedAt);
    this.events = new RetryEvents(call.retrier.policy);
  }

  void failed(RunningAttempt attempt, Throwable failure, String what, boolean outOfTime, long now) {
    timeline.add(attempt, what, now);
    inner = GaveUp.findInside(attempt, failure).orElse(null);
    if (!outOfTime || !onlyEchoesDeadline(failure)) {
      lastRealFailure = failure;
    }
  }

  private static boolean onlyEchoesDeadline(Throwable failure) {
    return failure.getCause() == null
        && !OutcomeUnknown.isMarked(failure)
        && (failure instanceof InterruptedException
            || failure instanceof AttemptTimeout
            || failure instanceof DeadlineExceededException);
  }

  boolean innerSpentRetries() {
    return inner != null && inner.spentRetries();
  }

  /** Returns what the call fails with, or null if the caller gets the rejected result. */
  @Nullable Throwable giveUp(Setback setback, Reason reason, int attempts, long now) {
    GaveUp gaveUp = explain(reason, attempts, now);
    Throwable replacement = events.gaveUp(attempts, setback.failure, reason);
    Throwable failure = setback.isFailure() ? setback.failure : replacement;
    if (failure != null) {
      gaveUp.attachTo(failure);
    }
    // A failure that the policy itself leaves alone, such as "not found", is the caller's business.
    boolean foreign =
        reason == Reason.NOT_RETRYABLE
            && setback.isFailure()
            && !call.retrier.policy.retries(setback.failure);
    announce(gaveUp, foreign, now);
    return failure;
  }

  DeadlineExceededException outOfTime(int attempts, long now) {
    GaveUp gaveUp = explain(Reason.DEADLINE_EXCEEDED, attempts, now);
    DeadlineExceededException failure =
        new DeadlineExceededException(gaveUp.getMessage(), lastRealFailure);
    gaveUp.attachTo(failure);
    events.gaveUp(attempts, failure, Reason.DEADLINE_EXCEEDED);
    announce(gaveUp, false, now);
    return failure;
  }

  private void announce(GaveUp gaveUp, boolean foreign, long now) {
    deadline.announce(gaveUp);
    // A call inside the only attempt has logged the same story.
    boolean worthALine = gaveUp.attempts() > 1 || (inner == null && !foreign);
    call.retrier.reporter.gaveUp(call, gaveUp, worthALine, now);
  }

  private GaveUp explain(Reason reason, int attempts, long now) {
    StringBuilder text = new StringBuilder(Text.oneLine(call.retrier.name())).append(" gave up ");
    if (attempts == 0) {
      text.append("before its first attempt: ");
    } else {
      text.append("after ").append(attempts).append(attempts == 1 ? " attempt" : " attempts");
      text.append(" in ").append(Nanos.format(now - startedAt)).append(": ");
    }
    if (deadline.isExpiredAt(now) && reason == Reason.DEADLINE_EXCEEDED) {
      text.append(deadline).append(" passed");
    } else if (deadline.isBounded()) {
      text.append(reason.phrase).append(", with ").append(Nanos.format(deadline.remainingAt(now)));
      text.append(" left of ").append(deadline);
    } else {
      text.append(reason.phrase);
    }
    text.append('.').append(timeline);
    if (inner != null) {
      text.append(" Inside it, ").append(inner.getMessage());
    }
    boolean spentRetries =
        attempts > 1
            || reason == Reason.QUOTA_SPENT
            || reason == Reason.ALREADY_RETRIED
            || innerSpentRetries();
    return new GaveUp(reason, text.toString(), attempts, spentRetries, startedAt);
  }
}
