package dev.patience;

import static dev.patience.Script.fails;
import static dev.patience.Script.hangs;
import static dev.patience.Script.returns;
import static dev.patience.Script.succeeds;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.resilience4j.core.IntervalFunction;
import io.github.resilience4j.retry.MaxRetriesExceededException;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import io.github.resilience4j.timelimiter.TimeLimiter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class Resilience4jTest extends OnTestClock {
  private final List<String> events = new ArrayList<>();
  private final List<Long> announcedWaits = new ArrayList<>();
  private final RetryConfig.Builder<Object> config =
      RetryConfig.custom().maxAttempts(3).ignoreExceptions(IllegalStateException.class);

  @BothModes
  void theUsersSettingsDecideAndEachEndingIsCountedOnce(Mode mode) {
    Retrier retrier = own();
    play(mode, retrier, succeeds(0));
    assertThat(events).isEmpty();
    play(mode, retrier, fails(), succeeds(0));
    assertThat(events).containsExactly("RETRY", "SUCCESS");
    events.clear();
    assertThat(play(mode, retrier, fails()).startMillis()).containsExactly(0L, 500L, 1000L);
    assertThat(events).containsExactly("RETRY", "RETRY", "ERROR");
    events.clear();
    play(mode, retrier, fails(new IllegalStateException()));
    assertThat(events).containsExactly("IGNORED_ERROR");
    assertThat(counters(retrier)).containsExactly(1L, 1L, 1L, 1L, 0L);
  }

  @BothModes
  void anEarlyStopAnnouncesNoRetryAndCountsNoSuccess(Mode mode) {
    Retrier retrier = own();
    play(mode, retrier, in(400), fails());
    play(mode, retrier, in(400), hangs());
    play(mode, retrier, in(0), succeeds(0));
    assertThat(events).containsExactly("ERROR", "ERROR", "ERROR");
    assertThat(counters(retrier)).containsExactly(0L, 0L, 0L, 0L, 3L);
  }

  @BothModes
  void theAnnouncedWaitIsTheOneThatIsTaken(Mode mode) {
    config.intervalFunction(IntervalFunction.ofRandomized(500));
    for (Retrier retrier : List.of(own(), heard(Retrier.builder("db").build()))) {
      announcedWaits.clear();
      Script call = play(mode, retrier, in(3000), fails());
      assertThat(announcedWaits).hasSize(call.starts.size() - 1);
      for (int i = 1; i < call.starts.size(); i++) {
        long waited = call.starts.get(i) - call.starts.get(i - 1);
        assertThat(announcedWaits.get(i - 1)).isEqualTo(waited / Nanos.MILLISECOND);
      }
    }
  }

  @BothModes
  void theUsersResultPredicateRetries(Mode mode) {
    config.retryOnResult("busy"::equals);
    Retrier retrier = own();
    assertThat(play(mode, retrier, returns("busy"), succeeds(0)).result).isEqualTo("ok");
    assertThat(play(mode, retrier, returns("busy")).result).isEqualTo("busy");
    assertThat(events).containsExactly("RETRY", "SUCCESS", "RETRY", "RETRY", "ERROR");
    assertThat(counters(retrier)).containsExactly(0L, 1L, 0L, 1L, 0L);

    config.failAfterMaxAttempts(true);
    assertThat(play(mode, own(), returns("busy")).failure)
        .isInstanceOf(MaxRetriesExceededException.class);
  }

  @BothModes
  void failAfterMaxAttemptsHoldsWhenTheDeadlineEndsTheRetries(Mode mode) {
    config.retryOnResult("busy"::equals).failAfterMaxAttempts(true);
    Script call = play(mode, own(), in(400), returns("busy"));
    assertThat(call.failure).isInstanceOf(MaxRetriesExceededException.class);
    assertThat(call.starts).hasSize(1);
    assertThat(events).containsExactly("ERROR");
  }

  @BothModes
  void aListenerThatThrowsChangesNoOutcome(Mode mode) {
    config.retryOnResult("busy"::equals);
    Retrier retrier = own();
    retrier
        .retry()
        .getEventPublisher()
        .onEvent(
            event -> {
              throw new UnsupportedOperationException();
            });
    assertThat(play(mode, retrier, fails(), succeeds(0)).result).isEqualTo("ok");
    assertThat(play(mode, retrier, returns("busy")).result).isEqualTo("busy");
    assertThat(play(mode, retrier, fails()).failure).isInstanceOf(IOException.class);
  }

  @BothModes
  void aTimeLimiterCapsAttemptsAndHearsEachOutcome(Mode mode) {
    TimeLimiter limiter = TimeLimiter.of(ofMillis(200));
    limiter.getEventPublisher().onEvent(event -> events.add(event.getEventType().name()));
    Retrier retrier = every(0).timeLimiter(limiter).build();
    assertThat(play(mode, retrier, hangs(), fails(), succeeds(0)).tookMillis()).isEqualTo(200);
    play(mode, retrier, in(100), hangs());
    assertThat(events).containsExactly("TIMEOUT", "ERROR", "SUCCESS", "TIMEOUT");
    assertThat(retrier.timeLimiter()).containsSame(limiter);
  }

  /** They share one context, which is safe only while completing it leaves no state there. */
  @Test
  void firstTrySuccessesOnManyThreadsAreEachCountedAsSuch() {
    Retrier retrier = own();
    play(Mode.BLOCKING, retrier, fails());
    events.clear();
    IntStream.range(0, 10_000).parallel().forEach(i -> retrier.call(attempt -> i));
    assertThat(events).isEmpty();
    assertThat(counters(retrier)).containsExactly(10_000L, 0L, 0L, 1L, 0L);
  }

  private Retrier own() {
    return heard(Retrier.builder(Retry.of("own", config.build())).build());
  }

  private Retrier heard(Retrier retrier) {
    Retry.EventPublisher publisher = retrier.retry().getEventPublisher();
    publisher.onEvent(event -> events.add(event.getEventType().name()));
    publisher.onRetry(event -> announcedWaits.add(event.getWaitInterval().toMillis()));
    return retrier;
  }

  private static List<Long> counters(Retrier retrier) {
    Retry.Metrics metrics = retrier.retry().getMetrics();
    return List.of(
        metrics.getNumberOfSuccessfulCallsWithoutRetryAttempt(),
        metrics.getNumberOfSuccessfulCallsWithRetryAttempt(),
        metrics.getNumberOfFailedCallsWithoutRetryAttempt(),
        metrics.getNumberOfFailedCallsWithRetryAttempt(),
        retrier.earlyStops());
  }
}
