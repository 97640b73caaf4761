package dev.patience.jdbc;

import dev.patience.Alarm;
import dev.patience.Daemons;
import dev.patience.Deadline;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stops a thread that is still inside the driver at its deadline: cancels until that takes, and
 * aborts the connection if it has not after the grace. It settles the race with the call's own end,
 * so that nothing more starts once {@link #end} has returned.
 */
final class Watch {
  static final Duration GRACE = Duration.ofMillis(250);

  private static final Logger log = LoggerFactory.getLogger(DeadlineDataSource.class);
  /** A cancel can overtake its statement, and is then lost. */
  private static final long FIRST_REPEAT_MILLIS = 20;
  /** On a dead link a cancel blocks for seconds. Past this many, the abort alone must do. */
  private static final Executor CANCELLERS = Daemons.pool("cancel", 256);

  private final SqlCall.@Nullable Action cancel;
  private final long cancelDelayMillis;
  private final Duration grace;
  private final SqlCall.Action abort;
  private @Nullable Alarm alarm;
  private SqlCall<Boolean> givenBack = () -> false;

  // Each side writes its flag and then reads the other's, so a row costs no lock and no clock.
  private volatile boolean inDriver;
  private volatile boolean due;

  // Guarded by this.
  private @Nullable Alarm abortAlarm;
  private long graceEndsAt;
  private boolean over;
  private boolean cancelling;
  private int cancels;
  private boolean aborted;

  Watch(
      SqlCall.@Nullable Action cancel,
      long cancelDelayMillis,
      Duration grace,
      SqlCall.Action abort) {
    this.cancel = cancel;
    this.cancelDelayMillis = cancelDelayMillis;
    this.grace = grace;
    this.abort = abort;
  }

  /** Spares a connection that has gone back to its pool, and may be somebody else's. */
  Watch unless(SqlCall<Boolean> givenBack) {
    this.givenBack = givenBack;
    return this;
  }

  /** Starts watching one call, which begins now. */
  Watch during(Deadline deadline) {
    inDriver = true;
    return until(deadline);
  }

  /** Starts watching the calls that are bracketed by {@link #enter} and {@link #leave}. */
  Watch until(Deadline deadline) {
    alarm = deadline.onExpiry(this::ring);
    return this;
  }

  /** Returns false if the deadline has passed, and the watch must be ended. */
  boolean enter() {
    inDriver = true;
    return !due;
  }

  /** Returns false if the deadline has passed, and the watch must be ended. */
  boolean leave() {
    inDriver = false;
    return !due;
  }

  /** Returns whether a cancel or an abort was started. */
  boolean end() {
    if (alarm != null) {
      alarm.cancel();
    }
    return !leave() && endOnceDue();
  }

  private synchronized boolean endOnceDue() {
    over = true;
    if (abortAlarm != null) {
      abortAlarm.cancel();
    }
    notifyAll();
    return cancels > 0 || aborted;
  }

  synchronized boolean aborted() {
    return aborted;
  }

  synchronized int cancels() {
    return cancels;
  }

  boolean isInDriver() {
    return inDriver;
  }

  /** Acts as if the deadline had come, and waits for the call to end or the grace to pass. */
  synchronized void stopNow() {
    ring();
    awaitGraceWhile(() -> inDriver);
  }

  /** Waits for a cancel in flight. Returns false if it outlasts the grace, and may yet strike. */
  synchronized boolean awaitCancel() {
    awaitGraceWhile(() -> cancelling);
    return !cancelling;
  }

  private void awaitGraceWhile(BooleanSupplier pending) {
    boolean interrupted = false;
    for (long left; pending.getAsBoolean() && (left = graceEndsAt - System.nanoTime()) > 0; ) {
      try {
        TimeUnit.NANOSECONDS.timedWait(this, left);
      } catch (InterruptedException interrupt) {
        interrupted = true; // Leaving early would cost a healthy connection.
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void ring() {
    due = true;
    if (over || !inDriver || abortAlarm != null) {
      return;
    }
    graceEndsAt = System.nanoTime() + grace.toNanos();
    abortAlarm = Deadline.after(grace).onExpiry(() -> quietly(this::abortUnlessOver));
    SqlCall.Action action = cancel;
    if (action != null) {
      try {
        CANCELLERS.execute(() -> cancelUntilItTakes(action));
      } catch (RejectedExecutionException full) {
        log.debug("Too many cancels are under way to start another", full);
      }
    }
  }

  private void cancelUntilItTakes(SqlCall.Action action) {
    long repeat = FIRST_REPEAT_MILLIS;
    for (long pause = cancelDelayMillis; beginCancel(pause); pause = repeat, repeat *= 2) {
      try {
        quietly(action);
      } finally {
        endCancel();
      }
    }
  }

  @SuppressWarnings("WaitNotInLoop") // Waking early only cancels a little sooner.
  private synchronized boolean beginCancel(long pauseMillis) {
    try {
      if (pauseMillis > 0 && !over) {
        wait(pauseMillis);
      }
    } catch (InterruptedException interrupt) {
      return false;
    }
    cancelling = !over && !aborted;
    cancels += cancelling ? 1 : 0;
    return cancelling;
  }

  private synchronized void endCancel() {
    cancelling = false;
    notifyAll();
  }

  private void abortUnlessOver() throws SQLException {
    if (givenBack.run()) {
      return;
    }
    synchronized (this) {
      if (over) {
        return;
      }
      aborted = true;
    }
    abort.run();
  }

  /** Runs a step of stopping a call, which has no caller to fail. */
  static void quietly(SqlCall.Action step) {
    try {
      step.run();
    } catch (SQLException | RuntimeException failure) {
      log.debug("A step of stopping a statement failed", failure);
    }
  }
}
