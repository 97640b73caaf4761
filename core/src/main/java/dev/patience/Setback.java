package dev.patience;

import dev.patience.GaveUp.Reason;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * An attempt that has not succeeded: it failed, its result was rejected, or it is still running.
 */
final class Setback {
  /** The failure, or a {@link NoFailure} that describes the setback. */
  final Throwable failure;
  /** Why it cannot be retried, whatever time and attempts are left. */
  final @Nullable Reason stop;

  final long requestedWait;

  Setback(Throwable failure, @Nullable Reason stop, long requestedWait) {
    this.failure = failure;
    this.stop = stop;
    this.requestedWait = requestedWait;
  }

  static Setback stillRunning(long leastWait) {
    return new Setback(new NoFailure("the attempt is still running", false, null), null, leastWait);
  }

  boolean isFailure() {
    return !(failure instanceof NoFailure);
  }

  /** Stands in where resilience4j's events want an exception. Callers never see it. */
  static final class NoFailure extends Exception {
    private static final long serialVersionUID = 1L;

    /** The result predicate of the user's own Retry rejected {@link #result}. */
    private final boolean rejectedByRetry;

    final transient @Nullable Object result;

    NoFailure(String what, boolean rejectedByRetry, @Nullable Object result) {
      super(what, null, false, false);
      this.rejectedByRetry = rejectedByRetry;
      this.result = result;
    }

    static boolean isRejectedResult(Throwable failure) {
      return failure instanceof NoFailure && ((NoFailure) failure).rejectedByRetry;
    }
  }
}
