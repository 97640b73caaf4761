package dev.patience;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/** Real time. It is monotonic, so setting the wall clock changes no deadline. */
final class SystemClock implements Clock {
  static final Clock INSTANCE = new SystemClock();

  private final Workers workers = new Workers(this);
  private final Timer timer = new Timer(Daemons.named("timer"), workers, Daemons.IDLE_NANOS);

  private SystemClock() {}

  @Override
  public long nanoTime() {
    return System.nanoTime();
  }

  @Override
  public void arm(TimerEntry alarm) {
    timer.arm(alarm);
  }

  @Override
  public void sleep(long nanos) throws InterruptedException {
    TimeUnit.NANOSECONDS.sleep(nanos);
  }

  @Override
  public void execute(Runnable action) {
    workers.execute(action);
  }

  @Override
  public double random() {
    return ThreadLocalRandom.current().nextDouble();
  }
}
