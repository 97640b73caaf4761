package dev.patience;

/** One try at an operation. */
public interface Attempt {
  /** Returns which try this is, counting from 1. */
  int number();

  /** Returns the call's deadline, or the attempt's own timeout if that comes first. */
  Deadline deadline();

  /** Returns the whole call's deadline: the caller's, or the total limit if that comes first. */
  Deadline callDeadline();

  /**
   * Registers a way to stop the work, such as closing its socket. It runs on a worker thread if the
   * attempt runs out of time, or if an async call no longer needs it. If that has happened already,
   * it runs promptly. It never runs for an attempt that ended by itself first.
   */
  void onTimeout(Runnable cancel);

  /**
   * For adapters: says that a blocking attempt has its answer, though the operation goes on, as to
   * read a body. Nothing stops the attempt from now on, and its success counts from this moment.
   */
  default void answered() {}
}
