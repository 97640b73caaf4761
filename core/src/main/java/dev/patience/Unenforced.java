package dev.patience;

import java.time.Duration;
import java.util.function.Consumer;

/**
 * A deadline that is only watched. It rides on its stand-in as an observer, which needs no field
 * and reaches every inner scope.
 */
final class Unenforced implements Consumer<GaveUp> {
  private static final RateLimitedLog log = new RateLimitedLog(Deadline.class);

  private final Deadline deadline;
  private final Listener listener;

  Unenforced(Deadline deadline, Listener listener) {
    this.deadline = deadline;
    this.listener = listener;
  }

  @Override
  public void accept(GaveUp gaveUp) {}

  /** Returns whether the work was overdue. */
  boolean reportIfOverdue(String name) {
    long now = deadline.clock.nanoTime();
    long overrun = now - deadline.expiresAt();
    if (overrun >= 0) {
      String late = Text.oneLine(name) + " ended " + Nanos.format(overrun) + " after " + deadline;
      log.warn(late + ". It would have been cut, but deadlines are only observed.", null, now);
      Guarded.run(() -> listener.wouldHaveCut(name, Duration.ofNanos(overrun)));
    }
    return overrun >= 0;
  }
}
