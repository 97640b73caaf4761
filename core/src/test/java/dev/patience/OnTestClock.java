package dev.patience;

import static dev.patience.Script.succeeds;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.patience.Script.Step;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Puts each test on a fake clock of its own. */
abstract class OnTestClock {
  TestClock clock;
  CallRules<Object> rules = CallRules.defaults();

  @BeforeEach
  void attachClock() {
    clock = TestClock.attach();
  }

  @AfterEach
  void detachClock() {
    clock.close();
    assertThat(Thread.interrupted()).as("an interrupt flag was left").isFalse();
  }

  /** Returns a policy whose waits are all that long. */
  static Retrier.Builder every(long millis) {
    return Retrier.builder("db").backoff(ofMillis(millis), 1);
  }

  static Deadline in(long millis) {
    return Deadline.after(ofMillis(millis), "GET /panel");
  }

  Script play(Mode mode, Retrier retrier, Step... steps) {
    return play(mode, retrier, Deadline.none(), steps);
  }

  Script play(Mode mode, Retrier retrier, Deadline deadline, Step... steps) {
    return new Script(clock, List.of(steps)).play(mode, retrier, deadline, rules);
  }

  /** Makes that many calls that succeed after that long. */
  void teach(Mode mode, Retrier retrier, int calls, long millis) {
    for (int i = 0; i < calls; i++) {
      play(mode, retrier, succeeds(millis));
    }
  }
}
