package dev.patience.manual;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.patience.Deadline;
import dev.patience.GaveUp;
import dev.patience.Retrier;
import dev.patience.TestClock;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class TestingTest {
  @Test
  void waitsMoveTheClock() {
    try (TestClock clock = TestClock.attach()) {
      Retrier retrier = Retrier.builder("db").backoff(Duration.ofSeconds(1), 2).build();
      Deadline deadline = Deadline.after(Duration.ofSeconds(3));

      IOException failure =
          assertThrows(
              IOException.class,
              () ->
                  retrier.run(
                      deadline,
                      attempt -> {
                        clock.advance(Duration.ofMillis(100));
                        throw new IOException("down");
                      }));

      assertEquals(GaveUp.Reason.NO_TIME_FOR_RETRY, GaveUp.find(failure).orElseThrow().reason());
      assertEquals(Duration.ofMillis(1200), clock.elapsed());
    }
  }

  @Test
  void advancingTheClockEndsAnAsyncCall() {
    try (TestClock clock = TestClock.attach()) {
      Deadline deadline = Deadline.after(Duration.ofSeconds(3));
      CompletableFuture<String> call =
          Retrier.builder("db").build().callAsync(deadline, attempt -> new CompletableFuture<>());

      clock.advance(Duration.ofSeconds(3));

      assertTrue(call.isCompletedExceptionally());
    }
  }
}
