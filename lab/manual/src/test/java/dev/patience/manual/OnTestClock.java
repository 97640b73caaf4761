package dev.patience.manual;

import dev.patience.TestClock;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Stops time, so that an example's deadline holds however slow the machine is. */
abstract class OnTestClock {
  TestClock clock;

  @BeforeEach
  void attachClock() {
    clock = TestClock.attach();
  }

  @AfterEach
  void detachClock() {
    clock.close();
  }
}
