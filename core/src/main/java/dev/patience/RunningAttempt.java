package dev.patience;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Settles the race between an attempt's own end and its being stopped: exactly one of {@link #end}
 * and {@link #stop} wins. It is its own alarm, which saves an allocation on every call.
 */
abstract class RunningAttempt extends TimerEntry implements Attempt {
  final long startedAt;
  final int giveUpsBefore = GaveUp.sequence();
  private final int number;
  private final Deadline deadline;
  private final Deadline callDeadline;

  // Guarded by this.
  private @Nullable List<Runnable> cancelActions;
  private boolean ended;
  private volatile boolean stopped;

  RunningAttempt(int number, Deadline deadline, Deadline callDeadline, long startedAt) {
    super(deadline.expiresAt());
    this.number = number;
    this.deadline = deadline;
    this.callDeadline = callDeadline;
    this.startedAt = startedAt;
  }

  @Override
  public final int number() {
    return number;
  }

  @Override
  public final Deadline deadline() {
    return deadline;
  }

  @Override
  public final Deadline callDeadline() {
    return callDeadline;
  }

  @Override
  public final void onTimeout(Runnable cancel) {
    Objects.requireNonNull(cancel, "cancel");
    synchronized (this) {
      if (!stopped) {
        if (!ended) {
          if (cancelActions == null) {
            cancelActions = new ArrayList<>(2);
          }
          cancelActions.add(cancel);
          watch();
        }
        return;
      }
    }
    deadline.clock.execute(cancel);
  }

  /** Arms the alarm, once. Call it under the lock, or before another thread knows the attempt. */
  final void watch() {
    if (heap == null && deadline.isBounded()) {
      deadline.clock.arm(this);
    }
  }

  /** Arms the alarm. Returns false, having done nothing, if the attempt is no longer wanted. */
  final synchronized boolean watchUnlessStopped() {
    if (!stopped) {
      watch();
    }
    return !stopped;
  }

  /** The attempt has an outcome of its own. Returns false if it was stopped first. */
  final synchronized boolean end() {
    ended = true;
    cancel();
    return !stopped;
  }

  /** Starts the cancel actions. Returns false if the attempt had ended or been stopped. */
  final boolean stop() {
    List<Runnable> actions;
    synchronized (this) {
      if (ended || stopped) {
        return false;
      }
      stopped = true;
      cancel();
      onStopping();
      actions = cancelActions;
    }
    if (actions != null) {
      // One task each, since any of them may block.
      actions.forEach(deadline.clock::execute);
    }
    afterStop();
    return true;
  }

  void afterStop() {}

  final boolean wasStopped() {
    return stopped;
  }

  /** Runs under the lock, so it is over by the time that {@link #end} returns false. */
  void onStopping() {}
}
