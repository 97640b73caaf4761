package dev.patience;

import java.util.Arrays;

/** Learns from recent successes how long an attempt takes. */
final class Latencies {
  private static final long ASSUMED_COST = 50 * Nanos.MILLISECOND;
  private static final int HANDFUL = 5;
  private static final int CAPACITY = 32;
  private static final long SAMPLE_EVERY = Nanos.MILLISECOND;
  private static final int DOUBTED_AFTER_CUT = 8;

  // Guarded by this.
  private final long[] samples = new long[CAPACITY];
  private long count;
  private boolean warm;
  private int doubted;

  private volatile boolean full;
  private volatile long sampledAt;

  /** Notes a success that took {@code took}, out of the {@code allowed} that it could have used. */
  void succeeded(long took, long allowed, long now) {
    // A busy retrier samples, so that its threads do not meet at this lock on every call.
    if (!full || Math.abs(now - sampledAt) >= SAMPLE_EVERY) {
      record(took, allowed, now);
    }
  }

  /**
   * Notes that a deadline cut an attempt short. While that goes on, callers with little time see
   * only the quick attempts succeed, and would teach too low a cost.
   */
  synchronized void cutShort() {
    doubted = DOUBTED_AFTER_CUT;
  }

  /** What another attempt needs at the least: the lower quartile. */
  synchronized long cost() {
    return count < HANDFUL ? ASSUMED_COST : percentile(25);
  }

  /** How long an attempt may run before it counts as slow, or 0 while that is unknown. */
  synchronized long slow() {
    return count < HANDFUL ? 0 : percentile(95);
  }

  private synchronized void record(long took, long allowed, long now) {
    if (!warm) {
      warm = true; // The first one pays for class loading and handshakes.
    } else if (doubted > 0 && allowed < Math.max(cost(), slow())) {
      doubted--;
    } else {
      samples[(int) (count++ % CAPACITY)] = took;
      full = count >= CAPACITY;
    }
    sampledAt = now;
  }

  private long percentile(int percent) {
    long[] sorted = Arrays.copyOf(samples, (int) Math.min(count, CAPACITY));
    Arrays.sort(sorted);
    return sorted[sorted.length * percent / 100];
  }
}
