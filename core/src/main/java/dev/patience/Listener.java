package dev.patience;

import java.time.Duration;

/**
 * Hears what a {@link Retrier}, a wrapped DataSource or a wrapped client does. Override the events
 * that you want.
 *
 * <p>Events come on any thread, in the path of the call, so a listener must be thread-safe and must
 * not block. What it throws is logged, and changes no result. {@code name} is the one that the
 * source was built with, and never holds a host, so it suits a metric's tag.
 */
public interface Listener {
  /** Returns a listener that tells each of these in turn, and logs whatever one throws. */
  static Listener all(Listener... listeners) {
    return Listeners.of(listeners);
  }

  /** An attempt is over. They count from 1. */
  default void attemptEnded(String name, int attempt, Outcome outcome, Duration took) {}

  /** Another attempt will start after the wait. */
  default void retrying(String name, int nextAttempt, Duration wait) {}

  /** A call has succeeded. Its deadline tells how much time was left. */
  default void succeeded(String name, Duration took, Deadline deadline) {}

  /** A call has ended without success. */
  default void gaveUp(String name, GaveUp why, Duration took, Deadline deadline) {}

  /** Work has succeeded after its deadline, or after it had been given up on. */
  default void lateResult(String name) {}

  /** Work in flight has been stopped. */
  default void cancelled(String name, Work work) {}

  /**
   * A DataSource has given a caller a connection.
   *
   * @param first whether it had none to give, as at its first use or when its pool was empty
   */
  default void connected(String name, Duration took, boolean first) {}

  /** Keep-warm has its first result, or one that differs from the last. */
  default void healthChanged(String name, boolean up) {}

  /** Deadlines are only observed, and work has ended that long after one. */
  default void wouldHaveCut(String name, Duration overrun) {}

  /** How an attempt ended. */
  enum Outcome {
    /** Its result was accepted. */
    SUCCEEDED,
    /** It threw, or its result was rejected. */
    FAILED,
    /** It reached its own timeout, or the call's deadline. */
    TIMED_OUT,
    /** It was still running when the call ended, as when an overlapping attempt won. */
    ABANDONED
  }

  /** What was stopped. */
  enum Work {
    /** An attempt, through its interrupt, its future or {@link Attempt#onTimeout}. */
    ATTEMPT,
    /** An SQL statement, at the server. */
    STATEMENT,
    /** A database connection, which was closed and evicted. */
    CONNECTION,
    /** The body of an HTTP response. */
    BODY
  }
}
