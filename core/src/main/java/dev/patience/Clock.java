package dev.patience;

/**
 * Everything that differs between real time and a test's. Each deadline carries its clock, so a
 * {@link TestClock} reaches whatever runs under it and nothing else in the JVM.
 */
interface Clock {
  long nanoTime();

  /** Rings the alarm at its time, unless it is cancelled first. */
  void arm(TimerEntry alarm);

  void sleep(long nanos) throws InterruptedException;

  /** Runs code that may block, away from the timer. */
  void execute(Runnable action);

  /** A number from 0 to 1, for jitter. */
  double random();
}
