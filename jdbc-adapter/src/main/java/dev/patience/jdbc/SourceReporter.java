package dev.patience.jdbc;

import dev.patience.Deadline;
import dev.patience.GaveUp;
import dev.patience.Listener;
import dev.patience.Listener.Work;
import dev.patience.RateLimitedLog;
import java.sql.SQLException;
import java.time.Duration;

/** Tells one DataSource's listener and log of what its retriers do not see. */
final class SourceReporter {
  final Profile profile;
  private final String name;
  private final Listener listener;
  private final RateLimitedLog log = new RateLimitedLog(DeadlineDataSource.class);

  SourceReporter(Profile profile) {
    this.profile = profile;
    this.name = profile.name;
    this.listener = profile.listener;
  }

  /** For a retrier whose one attempt is a wait for the pool, and so no attempt to connect. */
  static Listener endsOnly(Listener listener) {
    return new Listener() {
      @Override
      public void succeeded(String name, Duration took, Deadline deadline) {
        listener.succeeded(name, took, deadline);
      }

      @Override
      public void gaveUp(String name, GaveUp why, Duration took, Deadline deadline) {
        listener.gaveUp(name, why, took, deadline);
      }
    };
  }

  void connected(long nanos, boolean first) {
    if (isForCaller()) {
      listener.connected(name, Duration.ofNanos(nanos), first);
    }
  }

  void cancelled(Work work) {
    if (isForCaller()) {
      listener.cancelled(name, work);
    }
  }

  void lateResult() {
    if (isForCaller()) {
      listener.lateResult(name);
    }
  }

  /** Logs a failure of our own making, without its cause, which may quote SQL. */
  SQLException logged(SQLException ours) {
    if (isForCaller()) {
      log.warn(String.valueOf(ours.getMessage()), null);
    }
    return ours;
  }

  private static boolean isForCaller() {
    return !Deadline.current().isProbe();
  }
}
