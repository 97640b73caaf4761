package dev.patience;

import java.util.Arrays;
import java.util.concurrent.atomic.LongAdder;

/** Caps retries at a fifth of the calls in the last 10 s, plus 10 a second for a quiet service. */
final class RetryQuota {
  private static final int WINDOW_SECONDS = 10;
  private static final int FREE_RETRIES = 10 * WINDOW_SECONDS;
  private static final int CALLS_PER_RETRY = 5;

  private final LongAdder newCalls = new LongAdder();
  // One slot for each second of the window. Guarded by this.
  private final long[] calls = new long[WINDOW_SECONDS];
  private final long[] retries = new long[WINDOW_SECONDS];
  private int slot;
  private volatile long slotStartedAt;

  void countCall(long now) {
    if (isOutsideSlot(now)) {
      roll(now);
    }
    newCalls.increment();
  }

  /**
   * Spends one retry if there is one. A retry that is squeezed into a short deadline gets only the
   * first half of the quota, so impatient callers cannot spend what patient ones need.
   */
  synchronized boolean trySpend(long now, boolean squeezed) {
    roll(now);
    long allowed = FREE_RETRIES + (Arrays.stream(calls).sum() + newCalls.sum()) / CALLS_PER_RETRY;
    if (Arrays.stream(retries).sum() >= (squeezed ? allowed / 2 : allowed)) {
      return false;
    }
    retries[slot]++;
    return true;
  }

  private boolean isOutsideSlot(long now) {
    // Threads bring slightly old readings. One far in the past is from another clock: start over.
    long age = now - slotStartedAt;
    return age >= Nanos.SECOND || age < -WINDOW_SECONDS * Nanos.SECOND;
  }

  private synchronized void roll(long now) {
    if (!isOutsideSlot(now)) {
      return;
    }
    long seconds = (now - slotStartedAt) / Nanos.SECOND;
    calls[slot] += newCalls.sumThenReset();
    for (int i = 0; i < Math.min(Math.abs(seconds), WINDOW_SECONDS); i++) {
      slot = (slot + 1) % WINDOW_SECONDS;
      calls[slot] = 0;
      retries[slot] = 0;
    }
    slotStartedAt = slotStartedAt + seconds * Nanos.SECOND;
  }
}
