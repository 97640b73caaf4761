package dev.patience.http;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The headers that carry the time left from one service to the next. */
public enum DeadlineHeader {
  /** {@code Request-Timeout-Ms}, in milliseconds. */
  REQUEST_TIMEOUT_MS("Request-Timeout-Ms", "Request-Timeout-Ms"),
  /** {@code grpc-timeout}: up to eight digits, and a unit. */
  GRPC("grpc-timeout", "grpc-timeout"),
  /** Envoy's pair, in milliseconds: one that it obeys, and one that it passes on. */
  ENVOY("x-envoy-upstream-rq-timeout-ms", "x-envoy-expected-rq-timeout-ms");

  /** What {@link #shortestIn} returns if nothing sets a limit. */
  static final long NO_LIMIT = Long.MAX_VALUE;

  private static final int GRPC_DIGITS = 8;
  private static final long GRPC_MAX = 99_999_999;

  final String sentAs;
  final String readAs;

  DeadlineHeader(String sentAs, String readAs) {
    this.sentAs = sentAs;
    this.readAs = readAs;
  }

  /** Rounds down, so as to promise no more than is left, but never to 0: Envoy's "no limit". */
  String format(Duration remaining) {
    long millis = Math.max(1, remaining.toMillis());
    if (this != GRPC) {
      return Long.toString(millis);
    }
    return millis <= GRPC_MAX ? millis + "m" : Math.min(GRPC_MAX, millis / 1000) + "S";
  }

  /** Returns the nanoseconds in a header's line. A proxy may have joined repeats with commas. */
  long shortestIn(String line) {
    long shortest = NO_LIMIT;
    for (String value : line.split(",", -1)) {
      long nanos = parse(value.strip());
      if (nanos != Amounts.MALFORMED && (nanos > 0 || this != ENVOY)) {
        shortest = Math.min(shortest, nanos);
      }
    }
    return shortest;
  }

  private long parse(String value) {
    if (this != GRPC) {
      return Amounts.toNanos(value, TimeUnit.MILLISECONDS);
    }
    if (value.isEmpty()) {
      return Amounts.MALFORMED;
    }
    TimeUnit unit = grpcUnit(value.charAt(value.length() - 1));
    String digits = value.substring(0, value.length() - 1).strip();
    return unit == null || digits.length() > GRPC_DIGITS
        ? Amounts.MALFORMED
        : Amounts.toNanos(digits, unit);
  }

  private static @Nullable TimeUnit grpcUnit(char letter) {
    switch (Character.toLowerCase(letter)) {
      case 'h':
        return TimeUnit.HOURS;
      case 'm':
        // The one letter whose case matters.
        return letter == 'M' ? TimeUnit.MINUTES : TimeUnit.MILLISECONDS;
      case 's':
        return TimeUnit.SECONDS;
      case 'u':
        return TimeUnit.MICROSECONDS;
      case 'n':
        return TimeUnit.NANOSECONDS;
      default:
        return null;
    }
  }
}
