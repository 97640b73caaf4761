package dev.patience.benchmarks.outcomes;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** One call, and what was done for it. Times are those of {@link System#nanoTime}. */
final class Caller {
  private static final Duration LEAST_TIMEOUT = Duration.ofMillis(1);

  final int number;
  /** When it was due to start, so that a generator that falls behind hides no delay. */
  final long arrivesAt;

  final long deadline;
  final AtomicInteger writes = new AtomicInteger();
  private final AtomicLong served = new AtomicLong();
  private volatile long lastService;
  private volatile long returnedAt;
  private volatile boolean returned;
  private volatile boolean succeeded;

  Caller(int number, long arrivesAt, Duration waits) {
    this.number = number;
    this.arrivesAt = arrivesAt;
    this.deadline = arrivesAt + waits.toNanos();
  }

  /** Returns the time left as a timeout, which libraries want positive. */
  static Duration until(long deadline) {
    Duration left = Duration.ofNanos(deadline - System.nanoTime());
    return left.compareTo(LEAST_TIMEOUT) < 0 ? LEAST_TIMEOUT : left;
  }

  void returned(boolean success, long now) {
    succeeded = success;
    returnedAt = now;
    returned = true;
  }

  void served(long nanos) {
    served.addAndGet(nanos);
    lastService = nanos;
  }

  boolean answeredInTime() {
    return succeeded && returnedAt - deadline <= 0;
  }

  boolean isWaitingAt(long time) {
    return time - arrivesAt >= 0 && time - deadline <= 0 && (!returned || time - returnedAt <= 0);
  }

  Duration took() {
    return Duration.ofNanos(returnedAt - arrivesAt);
  }

  double millisLate() {
    return Math.max(0, returnedAt - deadline) / 1e6;
  }

  /** Returns the server's time, less that of the one answer that was used. */
  double millisServedForNobody() {
    return (served.get() - (answeredInTime() ? lastService : 0)) / 1e6;
  }
}
