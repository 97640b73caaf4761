package dev.patience.demo;

import java.time.Duration;

/** The incident's numbers, divided by some amount. Patience's own defaults are never scaled. */
final class Scale {
  static final Scale FULL = new Scale(1, "at full scale");
  static final Scale TENTH = new Scale(10, "at a tenth of its scale");
  static final int RETRIES = 5;

  final String phrase;
  final Duration browserWaits;
  final Duration connectTimeout;
  final Duration retryWait;
  final Duration blip;

  Scale(int divisor, String phrase) {
    this.phrase = phrase;
    browserWaits = Duration.ofSeconds(30).dividedBy(divisor);
    connectTimeout = Duration.ofSeconds(60).dividedBy(divisor);
    retryWait = Duration.ofSeconds(1).dividedBy(divisor);
    blip = Duration.ofSeconds(2).dividedBy(divisor);
  }

  Duration oldWorstCase() {
    return connectTimeout.multipliedBy(RETRIES + 1).plus(retryWait.multipliedBy(RETRIES));
  }
}
