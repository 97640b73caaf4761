package dev.patience;

/** Waits that grow by a factor, up to a cap. */
final class Backoff {
  /** 0.25, 0.75 and 2.25 s, which outlast a 2 s blip at any jitter. */
  static final Backoff DEFAULT = new Backoff(250 * Nanos.MILLISECOND, 3, 10 * Nanos.SECOND, true);

  private static final double JITTER = 0.2;

  /** Default waits are jittered, and may shrink to fit. A user's are kept as they are. */
  final boolean isDefault;

  private final long first;
  private final double factor;
  private final long longest;

  private Backoff(long first, double factor, long longest, boolean isDefault) {
    this.first = first;
    this.factor = factor;
    this.longest = longest;
    this.isDefault = isDefault;
  }

  static Backoff chosen(long first, double factor) {
    return new Backoff(first, factor, Nanos.MAX, false);
  }

  Backoff upTo(long longest) {
    return new Backoff(first, factor, longest, isDefault);
  }

  /** Returns the wait after that attempt, given a random number from 0 to 1. */
  long after(int attempt, double random) {
    double jitter = isDefault ? JITTER : 0;
    // Capped before the jitter, so that callers at the cap still spread out.
    double wait = Math.min(first * Math.pow(factor, attempt - 1), longest / (1 + jitter));
    return (long) (wait * (1 + jitter * (2 * random - 1)));
  }
}
