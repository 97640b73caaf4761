package dev.patience.rig;

import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.BiConsumer;

/** A fault for new connections, and its window, which the first of them opens. */
final class Mode {
  static final Duration FOREVER = Duration.ofNanos(Long.MAX_VALUE);

  private final BiConsumer<Link, Mode> fault;
  private volatile long windowNanos;
  private volatile OptionalLong beganAt = OptionalLong.empty();

  Mode(Duration window, BiConsumer<Link, Mode> fault) {
    this.windowNanos = window.toNanos();
    this.fault = fault;
  }

  static Mode healthy() {
    return new Mode(Duration.ZERO, (link, mode) -> {});
  }

  void applyTo(Link link) {
    if (nanosLeft() > 0) {
      if (beganAt.isEmpty()) {
        beganAt = OptionalLong.of(link.observed().acceptedAt());
      }
      fault.accept(link, this);
    }
  }

  long nanosLeft() {
    long now = System.nanoTime();
    return windowNanos - (now - beganAt.orElse(now));
  }

  void end() {
    windowNanos = 0;
  }

  OptionalLong beganAt() {
    return beganAt;
  }
}
