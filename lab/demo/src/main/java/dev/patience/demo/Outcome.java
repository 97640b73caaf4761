package dev.patience.demo;

import java.time.Duration;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Work that has just ended. Times are {@link System#nanoTime}. */
final class Outcome {
  final long startedAt;
  final long endedAt = System.nanoTime();
  final @Nullable Exception failure;

  Outcome(long startedAt, @Nullable Exception failure) {
    this.startedAt = startedAt;
    this.failure = failure;
  }

  Duration took() {
    return Duration.ofNanos(endedAt - startedAt);
  }

  String summary() {
    return (failure == null ? "ok in " : "fails in ") + Terminal.seconds(took());
  }
}
