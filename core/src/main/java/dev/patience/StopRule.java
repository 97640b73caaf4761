package dev.patience;

import dev.patience.GaveUp.Reason;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Whether a retryable failure gets another attempt, and when. Pure: all times are arguments. */
final class StopRule {
  /** With no deadline to judge it by, a server could otherwise park a thread for a day. */
  private static final long LONGEST_REQUEST_WITHOUT_DEADLINE = 30 * Nanos.SECOND;

  private StopRule() {}

  /**
   * Plans the next attempt. The caller then asks the quota.
   *
   * @param backoff the policy's wait
   * @param mayShrink whether that wait is a default of ours
   * @param requested the least wait, which never shrinks
   * @param cost what an attempt needs
   * @param remaining the time left: over {@link Nanos#MAX} if there is no deadline
   */
  static Decision plan(
      int attemptsLeft,
      long backoff,
      boolean mayShrink,
      long requested,
      long cost,
      long remaining) {
    if (attemptsLeft <= 0) {
      return Decision.stop(Reason.ATTEMPTS_EXHAUSTED);
    }
    if (remaining > Nanos.MAX && requested > LONGEST_REQUEST_WITHOUT_DEADLINE) {
      return Decision.stop(Reason.NO_TIME_FOR_RETRY);
    }
    // The last attempt gets room to succeed, since the cost is what only a quick one needs.
    long longestBackoff = remaining - Math.max(2 * cost, remaining / 8);
    boolean shrinks = mayShrink && backoff > longestBackoff;
    long wait = Math.max(requested, shrinks ? longestBackoff : backoff);
    return fits(wait, cost, remaining)
        ? new Decision(null, wait, shrinks)
        : Decision.stop(Reason.NO_TIME_FOR_RETRY);
  }

  static boolean fits(long wait, long cost, long remaining) {
    return wait < remaining && cost <= remaining - wait;
  }

  /** Either a reason to stop, or a wait. */
  static final class Decision {
    final @Nullable Reason stop;
    final long wait;
    /** The wait was shrunk, so no attempt follows the one that it leads to. */
    final boolean squeezed;

    Decision(@Nullable Reason stop, long wait, boolean squeezed) {
      this.stop = stop;
      this.wait = wait;
      this.squeezed = squeezed;
    }

    static Decision stop(Reason reason) {
      return new Decision(reason, 0, false);
    }
  }
}
