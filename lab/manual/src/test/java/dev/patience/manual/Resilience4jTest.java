package dev.patience.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.patience.Deadline;
import dev.patience.GaveUp;
import dev.patience.Retrier;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class Resilience4jTest extends OnTestClock {
  private final Retry retry = Retry.of("rates", RetryConfig.custom().maxAttempts(6).build());
  private int calls;

  @Test
  void plainResilience4jMakesEveryAttempt() {
    Retry withoutWaits =
        Retry.of("rates", RetryConfig.custom().maxAttempts(6).waitDuration(Duration.ZERO).build());

    assertThatThrownBy(() -> before(withoutWaits)).hasMessage("down");
    assertThat(calls).isEqualTo(6);
  }

  @Test
  void theSameRetryStopsOnceAnotherAttemptCannotFit() {
    Throwable failure = catchThrowable(this::after);

    assertThat(failure).isInstanceOf(IOException.class);
    assertThat(GaveUp.find(failure).orElseThrow().reason())
        .isEqualTo(GaveUp.Reason.NO_TIME_FOR_RETRY);
    assertThat(calls).isEqualTo(2);
    assertThat(clock.elapsed()).hasMillis(500);
  }

  @Test
  void aBreakerAroundTheRetrierCountsEachCallOnce() {
    CircuitBreaker breaker = CircuitBreaker.ofDefaults("rates");

    assertThatThrownBy(() -> guarded(breaker)).hasMessage("down");

    assertThat(calls).isEqualTo(6);
    assertThat(breaker.getMetrics().getNumberOfFailedCalls()).isOne();
  }

  private void before(Retry retry) throws Exception {
    String rate = retry.executeCallable(() -> fetchRate());
  }

  private void after() throws IOException {
    Retrier retrier = Retrier.builder(retry).build();

    try (Deadline.Scope scope = Deadline.after(Duration.ofSeconds(1), "GET /panel").attach()) {
      String rate = retrier.call(attempt -> fetchRate());
    }
  }

  private void guarded(CircuitBreaker breaker) throws Exception {
    Retrier retrier = Retrier.builder(retry).build();

    String rate = breaker.executeCallable(() -> retrier.call(attempt -> fetchRate()));
  }

  private String fetchRate() throws IOException {
    calls++;
    throw new IOException("down");
  }
}
