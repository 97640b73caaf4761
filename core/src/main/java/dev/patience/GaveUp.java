package dev.patience;

import java.io.Serializable;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Why a {@link Retrier} stopped. The message holds the deadline, who set it, and each attempt. It
 * rides on the call's failure as a suppressed exception, so existing {@code catch} blocks work.
 */
public final class GaveUp extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final AtomicInteger SEQUENCE = new AtomicInteger();

  /** What ended the call. */
  public enum Reason {
    /** The deadline passed, before or during an attempt. */
    DEADLINE_EXCEEDED("the deadline passed"),
    /** The wait and another attempt would not have fitted in the time left. */
    NO_TIME_FOR_RETRY("there is no time for another attempt"),
    /** Every allowed attempt was made. */
    ATTEMPTS_EXHAUSTED("no attempts are left"),
    /** The retrier has made too many retries lately. */
    QUOTA_SPENT("the retry quota is spent"),
    /** Another attempt would not help, or cannot be made. */
    NOT_RETRYABLE("the failure is not retryable"),
    /** The work may have happened. See {@link OutcomeUnknown}. */
    OUTCOME_UNKNOWN("the outcome is unknown"),
    /** An inner retrier, or a service downstream, has spent its retries on this failure. */
    ALREADY_RETRIED("the failure has been retried already"),
    /** The calling thread was interrupted. */
    INTERRUPTED("the thread was interrupted");

    final String phrase;

    Reason(String phrase) {
      this.phrase = phrase;
    }
  }

  // Suppressed exceptions cannot be removed, so a failure that is thrown again gets new facts.
  private volatile Facts facts;

  GaveUp(Reason reason, String message, int attempts, boolean spentRetries, long callStartedAt) {
    this(new Facts(reason, message, attempts, spentRetries, callStartedAt));
  }

  private GaveUp(Facts facts) {
    super(null, null, false, false);
    this.facts = facts;
  }

  /** Finds the outermost give-up among a failure's causes and suppressed exceptions. */
  public static Optional<GaveUp> find(Throwable failure) {
    return Causes.find(failure, GaveUp.class);
  }

  /** Returns what ended the call. */
  public Reason reason() {
    return facts.reason;
  }

  /** Returns how many attempts were started. */
  public int attempts() {
    return facts.attempts;
  }

  /**
   * Returns whether retries were made, here or further in, or were refused by the quota. Retrying
   * further out would then only multiply the load.
   */
  public boolean spentRetries() {
    return facts.spentRetries;
  }

  @Override
  public String getMessage() {
    return facts.message;
  }

  /** Orders give-ups against attempts even when the clock has not moved between them. */
  static int sequence() {
    return SEQUENCE.get();
  }

  /** Finds the give-up of a call that ran inside the attempt, and not one left by another call. */
  static Optional<GaveUp> findInside(RunningAttempt attempt, Throwable failure) {
    return find(failure)
        .map(found -> found.facts)
        .filter(f -> f.sequence - attempt.giveUpsBefore > 0)
        .filter(f -> f.callStartedAt - attempt.startedAt >= 0)
        .map(GaveUp::new);
  }

  void attachTo(Throwable failure) {
    synchronized (failure) {
      for (Throwable suppressed : failure.getSuppressed()) {
        if (suppressed instanceof GaveUp) {
          ((GaveUp) suppressed).facts = facts;
          return;
        }
      }
      failure.addSuppressed(new GaveUp(facts));
    }
  }

  private static final class Facts implements Serializable {
    private static final long serialVersionUID = 1L;

    final Reason reason;
    final String message;
    final int attempts;
    final boolean spentRetries;
    final long callStartedAt;
    final int sequence = SEQUENCE.incrementAndGet();

    Facts(Reason reason, String message, int attempts, boolean spentRetries, long callStartedAt) {
      this.reason = reason;
      this.message = message;
      this.attempts = attempts;
      this.spentRetries = spentRetries;
      this.callStartedAt = callStartedAt;
    }
  }
}
