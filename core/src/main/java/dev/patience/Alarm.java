package dev.patience;

/** An action that waits for a deadline. See {@link Deadline#onExpiry}. */
public interface Alarm extends AutoCloseable {
  /**
   * Withdraws the action.
   *
   * @return true if it will never run; false if it has run, is running or is about to
   */
  boolean cancel();

  /** Withdraws the action, as {@link #cancel} does. */
  @Override
  default void close() {
    cancel();
  }
}
