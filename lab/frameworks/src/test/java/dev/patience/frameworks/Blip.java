package dev.patience.frameworks;

import dev.patience.rig.FaultProxy;
import java.time.Duration;

/** A short fault that meets the next connections. */
enum Blip {
  SILENT,
  RESET;

  private static final Duration WINDOW = Duration.ofMillis(200);

  void strike(FaultProxy proxy) {
    if (this == SILENT) {
      proxy.silent(WINDOW);
    } else {
      proxy.reset(WINDOW);
    }
  }
}
