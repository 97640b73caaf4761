package dev.patience;

import static dev.patience.Script.fails;
import static dev.patience.Script.hangs;
import static dev.patience.Script.returns;
import static dev.patience.Script.succeeds;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.patience.GaveUp.Reason;
import dev.patience.Listener.Outcome;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** The exact boundaries of the stop rule, and its rarer ways to end a call. */
class StopRuleEdgesTest extends OnTestClock {
  @Test
  void aServerMayAskForThirtySecondsAndUnderAnyDeadlineForMore() {
    long thirty = 30 * Nanos.SECOND;
    long none = Deadline.none().remainingAt(0);
    assertThat(StopRule.plan(1, 0, false, thirty, 0, none).wait).isEqualTo(thirty);
    assertThat(StopRule.plan(1, 0, false, thirty + 1, 0, none).stop)
        .isEqualTo(Reason.NO_TIME_FOR_RETRY);
    assertThat(StopRule.plan(1, 0, false, thirty + 1, 0, Nanos.MAX).wait).isEqualTo(thirty + 1);
  }

  @Test
  void aDefaultWaitThatJustFitsDoesNotMakeItsAttemptTheLast() {
    assertThat(StopRule.plan(2, 875, true, 0, 50, 1000).squeezed).isFalse();
    assertThat(StopRule.plan(2, 876, true, 0, 50, 1000).squeezed).isTrue();
  }

  @Test
  void evenAFreeAttemptDoesNotStartAtTheDeadline() {
    assertThat(StopRule.fits(9, 0, 10)).isTrue();
    assertThat(StopRule.fits(10, 0, 10)).isFalse();
  }

  @BothModes
  void aSqueezedAttemptThatWasTheLastAnywayExhaustsTheAttempts(Mode mode) {
    Script call = play(mode, Retrier.builder("db").maxAttempts(2).build(), in(180), fails());
    assertThat(call.reason()).isEqualTo(Reason.ATTEMPTS_EXHAUSTED);
  }

  @BothModes
  void aNegativeWaitStopsTheCallButIsNotAskedForAfterTheLastAttempt(Mode mode) {
    RetryConfig.Builder<Object> config =
        RetryConfig.custom().intervalBiFunction((attempt, outcome) -> attempt < 2 ? 10L : -1L);
    assertThat(play(mode, own(config.maxAttempts(3)).build(), fails()).reason())
        .isEqualTo(Reason.NOT_RETRYABLE);
    assertThat(play(mode, own(config.maxAttempts(2)).build(), fails()).reason())
        .isEqualTo(Reason.ATTEMPTS_EXHAUSTED);
  }

  @BothModes
  void anAnnouncedWaitIsTakenIfItIsJustWhatTheServerAsked(Mode mode) {
    rules = rules.judgingFailures(failure -> Verdict.retryAfter("busy", ofMillis(100)));
    Iterator<Long> draws = List.of(200L, 100L).iterator();
    Retrier retrier = own(RetryConfig.custom().intervalFunction(attempt -> draws.next())).build();
    assertThat(play(mode, retrier, fails(), succeeds(0)).startMillis()).containsExactly(0L, 100L);
  }

  @BothModes
  void aJudgeCanStopAFailureWithAReasonOfItsOwn(Mode mode) {
    rules = rules.judgingFailures(failure -> Verdict.stop("", Reason.ALREADY_RETRIED));
    Script call = play(mode, every(0).build(), fails());
    assertThat(call.starts).hasSize(1);
    assertThat(call.reason()).isEqualTo(Reason.ALREADY_RETRIED);
  }

  @BothModes
  void rejectedResultsAreFailedAttemptsToTheListenerAndInTheTimeline(Mode mode) {
    List<Outcome> heard = new ArrayList<>();
    Listener listener =
        new Listener() {
          @Override
          public void attemptEnded(String name, int attempt, Outcome outcome, Duration took) {
            heard.add(outcome);
          }
        };
    rules = rules.judgingResults(r -> r.equals("busy") ? Verdict.retry("busy") : Verdict.accept());
    Retrier retrier =
        own(RetryConfig.custom().retryOnResult("empty"::equals)).listener(listener).build();
    Script call = play(mode, retrier, returns("busy"), returns("empty"), fails());
    assertThat(call.message()).contains("#1 at 0 ms: busy", "#2 at 500 ms: rejected result");
    assertThat(heard).containsExactly(Outcome.FAILED, Outcome.FAILED, Outcome.FAILED);
  }

  @Test
  void anOvertakenAttemptThatFailsDoesNotHurryTheNext() {
    Script call = play(Mode.ASYNC, every(100).overlap().build(), fails(150), hangs(), succeeds(0));
    assertThat(call.startMillis()).containsExactly(0L, 100L, 200L);
  }

  @Test
  void aPlannedOverlapIsDroppedIfAttemptsHaveSinceBecomeTooCostly() {
    Retrier retrier = every(100).overlap().build();
    List<Attempt> started = new ArrayList<>();
    CompletableFuture<Object> result =
        retrier.callAsync(
            in(300),
            attempt -> {
              started.add(attempt);
              return new CompletableFuture<>();
            });
    for (int i = 0; i < 6; i++) {
      retrier.latencies.succeeded(Nanos.SECOND, Nanos.MAX, 0);
    }
    clock.advance(ofMillis(299));
    assertThat(started).hasSize(1);
    assertThat(result).isNotDone();
  }

  private static Retrier.Builder own(RetryConfig.Builder<Object> config) {
    return Retrier.builder(Retry.of("db", config.build()));
  }
}
