package dev.patience;

import java.time.Duration;
import java.util.Objects;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * What {@link CallRules} make of one attempt's result or failure. The text, such as "HTTP 503",
 * goes into the timeline, so it must hold no secret.
 */
public final class Verdict {
  private static final Verdict ACCEPT = new Verdict("", 0, GaveUp.Reason.NOT_RETRYABLE);

  final String what;
  final long requestedWait;
  final GaveUp.@Nullable Reason stop;

  private Verdict(String what, long requestedWait, GaveUp.@Nullable Reason stop) {
    this.what = Objects.requireNonNull(what, "what");
    this.requestedWait = requestedWait;
    this.stop = stop;
  }

  /** The outcome stands: a result is a success, and a failure is not retried. */
  public static Verdict accept() {
    return ACCEPT;
  }

  /** Worth another attempt, if the retrier's policy and the deadline allow one. */
  public static Verdict retry(String what) {
    return new Verdict(what, 0, null);
  }

  /**
   * As {@link #retry}, but the server asked for a wait. That wait is never shortened. If it does
   * not fit, or is over 30 s where there is no deadline, the call ends at once.
   */
  public static Verdict retryAfter(String what, Duration wait) {
    return new Verdict(what, Nanos.of(wait), null);
  }

  /** No success, and no retry either. The caller still gets the result or the failure. */
  public static Verdict stop(String what, GaveUp.Reason reason) {
    return new Verdict(what, 0, Objects.requireNonNull(reason, "reason"));
  }

  boolean accepts() {
    return this == ACCEPT;
  }
}
