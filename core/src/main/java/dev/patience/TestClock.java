package dev.patience;

import java.time.Duration;
import java.util.Random;

/**
 * Time that a test moves by hand.
 *
 * <pre>{@code
 * try (TestClock clock = TestClock.attach()) {
 *   Deadline deadline = Deadline.after(Duration.ofSeconds(3));
 *   clock.advance(Duration.ofSeconds(3));
 *   assertTrue(deadline.isExpired());
 * }
 * }</pre>
 *
 * <p>It governs the deadlines that are made on this thread, or under a deadline that came from it,
 * and the calls under those. Other threads keep real time, so tests can run in parallel. A blocking
 * call that waits between attempts moves the clock itself. Jitter repeats from run to run.
 */
public final class TestClock implements AutoCloseable {
  private final AlarmHeap alarms = new AlarmHeap();
  private final Deadline unbounded = Deadline.unboundedOn(new Hands());
  private final Deadline.Scope scope;
  private final Random jitter;
  private final long epoch;
  private volatile long now;

  TestClock(long epoch, long seed) {
    this.epoch = epoch;
    this.now = epoch;
    this.jitter = new Random(seed);
    this.scope = ScopeStack.push(unbounded);
  }

  /** Puts this thread on a new test clock, with no deadline, until the clock is closed. */
  public static TestClock attach() {
    return new TestClock(0, 0);
  }

  /** Moves time forward. Alarms and async retries that fall due run on this thread, in order. */
  public void advance(Duration duration) {
    runUntil(now + Nanos.notNegative("duration", duration));
  }

  /** Returns how far the clock has moved. */
  public Duration elapsed() {
    return Duration.ofNanos(now - epoch);
  }

  @Override
  public void close() {
    scope.close();
  }

  private void runUntil(long target) {
    for (TimerEntry due = alarms.takeDue(target); due != null; due = alarms.takeDue(target)) {
      moveTo(due.when);
      runAsWorker(due::ring);
    }
    moveTo(target);
  }

  private synchronized void moveTo(long time) {
    if (time - now > 0) {
      now = time;
    }
  }

  private void runAsWorker(Runnable action) {
    Guarded.run(unbounded.wrapRunnable(action));
  }

  private final class Hands implements Clock {
    @Override
    public long nanoTime() {
      return now;
    }

    @Override
    public void arm(TimerEntry alarm) {
      alarms.add(alarm);
      if (alarm.when - now <= 0) {
        runUntil(now);
      }
    }

    @Override
    public void sleep(long nanos) throws InterruptedException {
      runUntil(now + nanos);
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
    }

    @Override
    public void execute(Runnable action) {
      runAsWorker(action);
    }

    @Override
    public double random() {
      return jitter.nextDouble();
    }
  }
}
