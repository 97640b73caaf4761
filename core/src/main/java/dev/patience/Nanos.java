package dev.patience;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Objects;

/** Spans of time as nanoseconds, clamped so that adding or subtracting two cannot overflow. */
final class Nanos {
  static final long MILLISECOND = 1_000_000L;
  static final long SECOND = 1_000 * MILLISECOND;
  /** The longest span: a century, where a {@code long} holds almost three. */
  static final long MAX = 36_525L * 86_400 * SECOND;

  private Nanos() {}

  static long of(Duration duration) {
    if (duration.isNegative()) {
      return 0;
    }
    return duration.getSeconds() >= MAX / SECOND ? MAX : duration.toNanos();
  }

  /** Adds two spans, neither of them over {@link #MAX}. */
  static long sum(long one, long other) {
    return Math.min(MAX, one + other);
  }

  static long positive(String setting, Duration value) {
    if (Objects.requireNonNull(value, setting).isNegative() || value.isZero()) {
      throw new IllegalArgumentException(setting + " must be positive, but was " + value);
    }
    return of(value);
  }

  static long notNegative(String setting, Duration value) {
    if (Objects.requireNonNull(value, setting).isNegative()) {
      throw new IllegalArgumentException(setting + " must not be negative, but was " + value);
    }
    return of(value);
  }

  /** For messages: "0.4 ms", "250 ms", "2.95 s". */
  static String format(long nanos) {
    return nanos < SECOND
        ? rounded(nanos, 6, nanos < 10 * MILLISECOND ? 1 : 0) + " ms"
        : rounded(nanos, 9, 2) + " s";
  }

  private static String rounded(long nanos, int unitDigits, int decimals) {
    return BigDecimal.valueOf(nanos, unitDigits)
        .setScale(decimals, RoundingMode.HALF_UP)
        .stripTrailingZeros()
        .toPlainString();
  }
}
