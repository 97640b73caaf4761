package dev.patience.http;

import dev.patience.GaveUp;
import java.util.Locale;

/** The response header that keeps retries from multiplying across services. */
final class DoNotRetry {
  static final String HEADER = "Do-Not-Retry";

  private DoNotRetry() {}

  static boolean appliesTo(int status) {
    return status >= 400;
  }

  /** Returns a value such as {@code attempts-exhausted}. It tells a caller nothing private. */
  static String value(GaveUp.Reason reason) {
    return reason.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
