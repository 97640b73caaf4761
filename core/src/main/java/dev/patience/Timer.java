package dev.patience;

import java.util.Arrays;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Rings alarms in real time, on the bet that nearly all are cancelled first.
 *
 * <p>Threads arm in separate stripes, so they share no lock. The planned wake-up stays when its
 * alarm is cancelled. Later alarms then find it early enough, and leave the timer asleep.
 */
final class Timer {
  private static final int STRIPES =
      Integer.highestOneBit(Runtime.getRuntime().availableProcessors()) * 4;

  private final AlarmHeap[] stripes = new AlarmHeap[STRIPES];
  private final AtomicLong wakeAt = new AtomicLong(System.nanoTime());
  private final ThreadFactory threads;
  private final Executor workers;
  private final long idleNanos;
  private volatile @Nullable Thread thread;
  private volatile boolean armedLately;

  Timer(ThreadFactory threads, Executor workers, long idleNanos) {
    this.threads = threads;
    this.workers = workers;
    this.idleNanos = idleNanos;
    Arrays.setAll(stripes, i -> new AlarmHeap());
  }

  void arm(TimerEntry alarm) {
    // The entry goes in before the plan is read, and the timer resets the plan before it scans.
    // So either the scan sees the entry, or this thread sees the new plan.
    stripes[(int) Thread.currentThread().getId() & (STRIPES - 1)].add(alarm);
    if (!armedLately) {
      armedLately = true;
    }
    boolean sooner = wakeBy(alarm.when);
    Thread running = thread;
    if (running == null) {
      start();
    } else if (sooner) {
      LockSupport.unpark(running);
    }
  }

  private boolean wakeBy(long when) {
    for (long planned = wakeAt.get(); when - planned < 0; planned = wakeAt.get()) {
      if (wakeAt.compareAndSet(planned, when)) {
        return true;
      }
    }
    return false;
  }

  private synchronized void start() {
    if (thread == null) {
      Thread started = threads.newThread(this::run);
      started.start();
      thread = started;
    }
    // It may have read the plan before this alarm, or another, changed it.
    LockSupport.unpark(thread);
  }

  private void run() {
    long lastBusy = System.nanoTime();
    while (true) {
      long now = System.nanoTime();
      long sleep = wakeAt.get() - now;
      if (sleep > 0) {
        Thread.interrupted(); // A stray interrupt would turn parking into spinning.
        LockSupport.parkNanos(this, sleep);
        continue;
      }
      wakeAt.set(now + idleNanos / 2);
      for (AlarmHeap stripe : stripes) {
        ringDue(stripe, now);
        stripe.earliest().ifPresent(this::wakeBy);
      }
      if (armedLately) {
        armedLately = false;
        lastBusy = now;
      } else if (now - lastBusy >= idleNanos && retire()) {
        return;
      }
    }
  }

  private void ringDue(AlarmHeap stripe, long now) {
    for (TimerEntry due = stripe.takeDue(now); due != null; due = stripe.takeDue(now)) {
      TimerEntry alarm = due;
      Guarded.run(alarm.ringsOnTimerThread() ? alarm::ring : () -> workers.execute(alarm::ring));
    }
  }

  private synchronized boolean retire() {
    // Cleared before looking: whoever arms after the look finds no thread, and starts one.
    thread = null;
    if (Arrays.stream(stripes).allMatch(stripe -> stripe.earliest().isEmpty())) {
      return true;
    }
    thread = Thread.currentThread();
    return false;
  }
}
