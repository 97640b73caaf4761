package dev.patience;

import org.checkerframework.checker.nullness.qual.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * For adapters: warnings that an outage would repeat for every call. It writes 5 in any 10 s, and
 * the next one that it writes says how many it left out.
 */
public final class RateLimitedLog {
  private static final int LINES = 5;
  private static final long WINDOW = 10 * Nanos.SECOND;

  private final Logger log;

  // Guarded by this.
  private long windowStartedAt;
  private int written;
  private long leftOut;

  /** Logs under that class's name. Keep one for each source, so that none silences another. */
  public RateLimitedLog(Class<?> owner) {
    this.log = LoggerFactory.getLogger(owner);
  }

  /** Logs the text as it is, with the failure's stack trace if there is one. */
  public void warn(String line, @Nullable Throwable failure) {
    warn(line, failure, Deadline.current().clock.nanoTime());
  }

  void warn(String line, @Nullable Throwable failure, long now) {
    long before = admit(now);
    if (before >= 0) {
      String note = before == 0 ? "" : " (Earlier warnings left out: " + before + ".)";
      log.warn(line + note, failure);
    }
  }

  /** Returns how many lines were left out before this one, or -1 to leave it out. */
  private synchronized long admit(long now) {
    if (written == 0 || Math.abs(now - windowStartedAt) >= WINDOW) {
      windowStartedAt = now;
      written = 0;
    }
    if (written == LINES) {
      leftOut++;
      return -1;
    }
    written++;
    long before = leftOut;
    leftOut = 0;
    return before;
  }
}
