package dev.patience;

/** Runs an action whose failure has no caller to go to, and must not change a call's result. */
final class Guarded {
  private static final RateLimitedLog log = new RateLimitedLog(Guarded.class);

  private Guarded() {}

  static void run(Runnable action) {
    try {
      action.run();
    } catch (Throwable failure) {
      report(failure);
    }
  }

  static void report(Throwable failure) {
    log.warn("A cancel, release or listener action failed", failure);
  }
}
