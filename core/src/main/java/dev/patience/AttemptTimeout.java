package dev.patience;

import java.util.concurrent.TimeoutException;
import org.checkerframework.checker.nullness.qual.Nullable;

/** An attempt used up its time. Its own type tells it from a timeout that an operation threw. */
final class AttemptTimeout extends TimeoutException {
  private static final long serialVersionUID = 1L;

  AttemptTimeout(Attempt attempt, @Nullable Throwable cause) {
    super("Attempt " + attempt.number() + " reached " + attempt.deadline());
    initCause(cause);
  }
}
