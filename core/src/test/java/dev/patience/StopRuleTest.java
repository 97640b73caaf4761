package dev.patience;

import static dev.patience.Script.fails;
import static dev.patience.Script.hangs;
import static dev.patience.Script.returns;
import static dev.patience.Script.succeeds;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.patience.GaveUp.Reason;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.timelimiter.TimeLimiter;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;

class StopRuleTest extends OnTestClock {
  private final Retrier defaults = Retrier.builder("db").build();

  @BothModes
  void defaultsAreFourAttemptsWithJitteredWaitsThatOutlastABlip(Mode mode) {
    List<Long> firstWaits = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      Script call = play(mode, defaults, fails());
      List<Long> at = call.startMillis();
      assertThat(at).hasSize(4);
      assertThat(at.get(1)).isBetween(199L, 301L);
      assertThat(at.get(2) - at.get(1)).isBetween(599L, 901L);
      assertThat(at.get(3) - at.get(2)).isBetween(1799L, 2701L);
      assertThat(call.reason()).isEqualTo(Reason.ATTEMPTS_EXHAUSTED);
      firstWaits.add(at.get(1));
    }
    assertThat(Set.copyOf(firstWaits)).hasSizeGreaterThan(10);
  }

  @BothModes
  void defaultsCutNoSlowAttemptShort(Mode mode) {
    assertThat(play(mode, defaults, in(600_000), succeeds(599_000)).result).isEqualTo("ok");
  }

  @BothModes
  void aChosenBackoffGrowsExactlyUpToTheLongestWait(Mode mode) {
    Retrier retrier = every(0).backoff(ofMillis(100), 2).longestWait(ofMillis(300)).build();
    assertThat(play(mode, retrier, fails()).startMillis()).containsExactly(0L, 100L, 300L, 600L);
  }

  @BothModes
  void inAnOutageNoAttemptStartsAfterTheDeadline(Mode mode) throws Exception {
    Retrier retrier = every(500).maxAttempts(6).build();
    ExecutorService other = Executors.newSingleThreadExecutor();
    try (Deadline.Scope scope = in(3000).attach()) {
      Script call = Deadline.propagating(other).submit(() -> play(mode, retrier, fails(400))).get();
      assertThat(call.tookMillis()).isEqualTo(3000);
      clock.advance(ofSeconds(60));
      assertThat(call.startMillis()).containsExactly(0L, 900L, 1800L, 2700L);
    } finally {
      other.shutdown();
    }
  }

  @BothModes
  void aChosenWaitThatDoesNotFitFailsNowWithTheRealError(Mode mode) {
    IOException down = new IOException();
    Script call = play(mode, every(2000).build(), in(1000), fails(down));
    assertThat(call.failure).isSameAs(down);
    assertThat(call.reason()).isEqualTo(Reason.NO_TIME_FOR_RETRY);
    assertThat(call.took).isZero();
  }

  @BothModes
  void theFirstAttemptRunsWheneverAnyTimeIsLeft(Mode mode) {
    Retrier retrier = every(0).minAttemptTime(ofMillis(500)).build();
    assertThat(play(mode, retrier, in(200), fails()).starts).hasSize(1);
    assertThat(play(mode, retrier, Deadline.after(ofNanos(1)), succeeds(0)).result).isEqualTo("ok");
    Script expired = play(mode, retrier, in(0), succeeds(0));
    assertThat(expired.starts).isEmpty();
    assertThat(expired.failure).isInstanceOf(DeadlineExceededException.class).hasNoCause();
  }

  @BothModes
  void aRetryRunsExactlyWhenWaitPlusCostFits(Mode mode) {
    assertThat(play(mode, every(100).build(), in(150), fails()).starts).hasSize(2);
    assertThat(play(mode, every(100).build(), in(149), fails()).starts).hasSize(1);
  }

  @BothModes
  void aDefaultWaitShrinksOnceForALastAttempt(Mode mode) {
    Retrier many = Retrier.builder("db").maxAttempts(10).build();
    Script twiceTheCost = play(mode, many, in(180), fails());
    assertThat(twiceTheCost.startMillis()).containsExactly(0L, 80L);
    assertThat(twiceTheCost.reason()).isEqualTo(Reason.NO_TIME_FOR_RETRY);

    Script anEighth = play(mode, many, in(2600), fails());
    assertThat(anEighth.starts).hasSize(4);
    long left = 2600 * Nanos.MILLISECOND - anEighth.starts.get(2);
    assertThat(2600 * Nanos.MILLISECOND - anEighth.starts.get(3)).isEqualTo(left / 8);
  }

  @BothModes
  void theServersWaitHoldsIfLongerAndNeverShrinks(Mode mode) {
    rules = rules.judgingFailures(failure -> Verdict.retryAfter("busy", ofMillis(1000)));
    assertThat(play(mode, every(10).build(), fails(), succeeds(0)).tookMillis()).isEqualTo(1000);
    assertThat(play(mode, every(2000).build(), fails(), succeeds(0)).tookMillis()).isEqualTo(2000);
    assertThat(play(mode, defaults, in(1020), fails()).took).isZero();
  }

  @BothModes
  void withNoDeadlineAServerCannotAskForMoreThanThirtySeconds(Mode mode) {
    rules = rules.judgingResults(result -> Verdict.retryAfter("busy", ofSeconds(31)));
    Script call = play(mode, defaults, returns("busy"));
    assertThat(call.result).isEqualTo("busy");
    assertThat(call.took).isZero();
  }

  @BothModes
  void aTotalLimitStartsAfreshForEachCall(Mode mode) {
    Retrier retrier = every(0).totalLimit(ofSeconds(1)).build();
    clock.advance(ofSeconds(2));
    Script call = play(mode, retrier, hangs());
    assertThat(call.tookMillis()).isEqualTo(1000);
    assertThat(call.failure).hasMessageContaining("the total limit of db");
    assertThat(play(mode, retrier, in(300), hangs()).tookMillis()).isEqualTo(300);
  }

  @BothModes
  void theCostIsFiftyMillisecondsUntilAHandfulAfterTheColdOne(Mode mode) {
    teach(mode, defaults, 1, 9000);
    teach(mode, defaults, 4, 500);
    assertThat(defaults.attemptCost()).isEqualTo(50 * Nanos.MILLISECOND);
    teach(mode, defaults, 1, 500);
    assertThat(defaults.attemptCost()).isEqualTo(500 * Nanos.MILLISECOND);
    assertThat(defaults.latencies.slow()).isEqualTo(500 * Nanos.MILLISECOND);
    assertThat(play(mode, defaults, in(200), fails()).starts).hasSize(1);
  }

  @BothModes
  void theCostIsALowQuantileThatFollowsChangeAndIgnoresTheTimeout(Mode mode) {
    Retrier retrier = every(0).attemptTimeout(ofSeconds(60)).build();
    for (long millis : new long[] {10, 400, 5}) {
      for (int i = 0; i < 20; i++) {
        teach(mode, retrier, 1, millis);
        teach(mode, retrier, 1, 3 * millis);
      }
      assertThat(retrier.attemptCost()).isEqualTo(millis * Nanos.MILLISECOND);
    }
  }

  @BothModes
  void tinyDeadlinesDoNotTeachTooLowACost(Mode mode) {
    teach(mode, defaults, 40, 200);
    for (int i = 0; i < 50; i++) {
      play(mode, defaults, in(5), succeeds(200));
      play(mode, defaults, in(5), succeeds(1));
    }
    assertThat(defaults.attemptCost()).isEqualTo(200 * Nanos.MILLISECOND);
  }

  @BothModes
  void aThousandCallsToADeadDependencyMakeFewRetries(Mode mode) {
    Retrier retrier = every(0).build();
    int retries = 0;
    for (int i = 0; i < 1000; i++) {
      retries += play(mode, retrier, fails()).starts.size() - 1;
    }
    assertThat(retries).isEqualTo(100 + 1000 / 5);
    assertThat(play(mode, retrier, fails()).reason()).isEqualTo(Reason.QUOTA_SPENT);
    assertThat(play(mode, retrier.forTarget("other"), fails()).starts).hasSize(4);
    clock.advance(ofSeconds(10));
    assertThat(play(mode, retrier, fails()).starts).hasSize(4);
  }

  @BothModes
  void impatientCallersLeaveQuotaForPatientOnes(Mode mode) {
    for (int i = 0; i < 1000; i++) {
      play(mode, defaults, in(60), fails());
    }
    assertThat(play(mode, defaults, in(60), fails()).reason()).isEqualTo(Reason.QUOTA_SPENT);
    assertThat(play(mode, defaults, fails()).starts).hasSize(4);
  }

  @Test
  void nonsenseSettingsAreRefusedByName() {
    Retrier.Builder builder = Retrier.builder("db");
    refused("name", () -> Retrier.builder(" "));
    refused("maxAttempts", () -> builder.maxAttempts(0));
    refused("backoff", () -> builder.backoff(ofMillis(-1), 2));
    refused("backoff factor", () -> builder.backoff(ofMillis(1), 0.5));
    refused("backoff factor", () -> builder.backoff(ofMillis(1), Double.NaN));
    refused("longestWait", () -> builder.longestWait(Duration.ZERO));
    refused("retryOn", () -> builder.retryOn(null));
    refused("attemptTimeout", () -> builder.attemptTimeout(Duration.ZERO));
    refused("attemptTimeout", () -> builder.attemptTimeout(null));
    refused("timeLimiter", () -> builder.timeLimiter(TimeLimiter.of(Duration.ZERO)));
    refused("totalLimit", () -> builder.totalLimit(ofMillis(-1)));
    refused("minAttemptTime", () -> builder.minAttemptTime(ofMillis(-1)));

    Retrier.Builder own = Retrier.builder(Retry.ofDefaults("own"));
    refused("maxAttempts", () -> own.maxAttempts(2));
    refused("backoff", () -> own.backoff(ofMillis(1), 2));
    refused("longestWait", () -> own.longestWait(ofMillis(1)));
    refused("retryOn", () -> own.retryOn(failure -> true));
  }

  private static void refused(String name, Runnable setting) {
    assertThatThrownBy(setting::run).hasMessageStartingWith(name);
  }
}
