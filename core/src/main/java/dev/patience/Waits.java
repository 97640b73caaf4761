package dev.patience;

import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.LongStream;

/** The range of each wait between a policy's attempts. */
final class Waits {
  /** A policy with more retries than this means "until the deadline". */
  static final int MOST = 200;

  private static final int DRAWS_TO_SEE_JITTER = 16;
  /** An even jitter then exceeds the draws by 2% of their range for under one wait in 10^8. */
  private static final int DRAWS_OF_JITTER = 1000;

  final List<Long> least = new ArrayList<>();
  final List<Long> longest = new ArrayList<>();
  boolean endless;
  boolean sampled;
  /** The user's function looks at the failure, or throws. */
  boolean unreadable;

  private Waits() {}

  static Waits of(RetryPolicy policy) {
    Waits waits = new Waits();
    try {
      waits.read(policy);
    } catch (RuntimeException needsAFailure) {
      waits.unreadable = true;
    }
    return waits;
  }

  static long total(List<Long> waits) {
    return waits.stream().reduce(0L, Nanos::sum);
  }

  private void read(RetryPolicy policy) {
    for (int attempt = 1; attempt < policy.maxAttempts; attempt++) {
      if (attempt > MOST) {
        endless = true;
        return;
      }
      LongSummaryStatistics seen = draw(policy, attempt, DRAWS_TO_SEE_JITTER);
      if (seen.getMin() != seen.getMax()) {
        sampled = true;
        seen.combine(draw(policy, attempt, DRAWS_OF_JITTER));
      }
      if (seen.getMax() < 0) {
        return; // resilience4j's way to say stop.
      }
      long margin = (seen.getMax() - Math.max(0, seen.getMin())) / 50;
      least.add(policy.hasDefaultWaits() ? 0 : Math.max(0, seen.getMin() - margin));
      longest.add(Nanos.sum(seen.getMax(), margin));
    }
  }

  private static LongSummaryStatistics draw(RetryPolicy policy, int attempt, int times) {
    return LongStream.generate(() -> policy.peekAtWait(attempt)).limit(times).summaryStatistics();
  }
}
