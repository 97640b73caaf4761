package dev.patience;

import org.checkerframework.checker.nullness.qual.Nullable;

/** Time ran out before or during an attempt. The cause, if any, is the last real failure. */
public final class DeadlineExceededException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** For adapters: says that {@code deadline} has passed, and who set it. */
  public DeadlineExceededException(Deadline deadline, @Nullable Throwable lastFailure) {
    this("Ran out of time: " + deadline + " has passed", lastFailure);
  }

  DeadlineExceededException(String message, @Nullable Throwable lastFailure) {
    super(message, lastFailure);
  }
}
