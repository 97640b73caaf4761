package dev.patience;

import static dev.patience.Script.fails;
import static dev.patience.Script.hangs;
import static dev.patience.Script.succeeds;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.resilience4j.timelimiter.TimeLimiter;
import io.github.resilience4j.timelimiter.TimeLimiterConfig;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class AsyncCallTest extends OnTestClock {
  private final List<CompletableFuture<Object>> attempts = new ArrayList<>();
  private final List<Integer> stopped = new ArrayList<>();
  private final List<Object> released = new ArrayList<>();
  private final Retrier plain = every(100).build();
  private final Retrier overlapping = every(100).overlap().build();

  @Test
  void anAttemptThatIsGivenUpOnIsCancelled() {
    CompletableFuture<Object> call = start(plain);
    clock.advance(ofMillis(999));
    assertThat(call).isNotDone();
    clock.advance(ofMillis(1));
    assertThatThrownBy(call::join).hasCauseInstanceOf(DeadlineExceededException.class);
    assertThat(attempts.get(0)).isCancelled();
    assertThat(stopped).containsExactly(1);
  }

  @Test
  void anAttemptWhoseResultMustBeReleasedIsNotCancelled() {
    rules = rules.releasing(released::add);
    start(plain);
    clock.advance(ofSeconds(1));
    assertThat(stopped).containsExactly(1);
    attempts.get(0).complete("late");
    assertThat(released).containsExactly("late");
  }

  @Test
  void aTimeLimiterCanForbidCancelling() {
    TimeLimiterConfig config = TimeLimiterConfig.custom().cancelRunningFuture(false).build();
    CompletableFuture<Object> call = start(every(100).timeLimiter(TimeLimiter.of(config)).build());
    clock.advance(ofSeconds(1));
    assertThat(call).isCompletedExceptionally();
    assertThat(attempts.get(0)).isNotDone();
  }

  @Test
  void cancellingTheCallStopsTheAttempt() {
    start(overlapping).cancel(true);
    clock.advance(ofSeconds(1));
    assertThat(attempts).hasSize(1).allMatch(CompletableFuture::isCancelled);
    assertThat(stopped).containsExactly(1);
  }

  @Test
  void cancellingTheCallStopsTheRetries() {
    CompletableFuture<Object> call = start(plain);
    attempts.get(0).completeExceptionally(new IOException());
    call.cancel(true);
    clock.advance(ofSeconds(1));
    assertThat(attempts).hasSize(1);
  }

  @Test
  void aThrowAndAWrappedFailureAreJudgedLikeAnyOther() {
    CompletableFuture<Object> call =
        every(0)
            .retryOn(IOException.class::isInstance)
            .build()
            .callAsync(
                attempt -> {
                  if (attempt.number() % 2 == 0) {
                    throw new IOException("thrown " + attempt.number());
                  }
                  return failedFuture(new IOException()).thenApply(result -> result);
                });
    assertThatThrownBy(call::join).hasRootCauseMessage("thrown 4");
  }

  @Test
  void anOverlapKeepsTheEarlierAttemptAliveAndTheFirstSuccessWins() {
    rules = rules.releasing(released::add);
    CompletableFuture<Object> call = start(overlapping);
    clock.advance(ofMillis(200));
    assertThat(attempts).hasSize(3);
    assertThat(stopped).isEmpty();
    attempts.get(0).complete("first");
    attempts.get(2).complete("third");
    clock.advance(ofSeconds(1));
    assertThat(call).isCompletedWithValue("first");
    assertThat(stopped).containsExactly(2, 3);
    assertThat(released).containsExactly("third");
    assertThat(attempts).hasSize(3);
  }

  @Test
  void anOverlappingWaitRunsFromThePreviousStart() {
    assertThat(
            play(Mode.ASYNC, overlapping, fails(60), hangs(), fails(150), succeeds(0))
                .startMillis())
        .containsExactly(0L, 100L, 200L, 300L);
  }

  @Test
  void anEarlierAttemptCanSucceedAfterAllLaterOnesFailed() {
    assertThat(play(Mode.ASYNC, overlapping, in(1000), succeeds(900), fails()).result)
        .isEqualTo("ok");
  }

  @Test
  void aPermanentFailureStopsEveryOverlappingAttempt() {
    CompletableFuture<Object> call = start(every(100).overlap().retryOn(failure -> false).build());
    clock.advance(ofMillis(100));
    attempts.get(1).completeExceptionally(new IOException());
    assertThatThrownBy(call::join).hasCauseInstanceOf(IOException.class);
    assertThat(stopped).containsExactly(1);
  }

  @Test
  void aSilentOutageListsEveryOverlappingAttempt() {
    Script call = play(Mode.ASYNC, overlapping, in(1000), hangs());
    assertThat(call.tookMillis()).isEqualTo(1000);
    assertThat(call.message())
        .contains("#1 at 0 ms", "#2 at 100 ms", "#3 at 200 ms", "#4 at 300 ms");
  }

  @Test
  void anOverlapNeverStartsBeforeTheKnownSlowLatency() {
    Retrier retrier = every(100).overlap().build();
    teach(Mode.BLOCKING, retrier, 10, 400);
    assertThat(play(Mode.ASYNC, retrier, hangs(), succeeds(0)).startMillis())
        .containsExactly(0L, 400L);
  }

  @Test
  void anOverlapWaitsAsLongAsTheServerAsked() {
    rules = rules.judgingFailures(failure -> Verdict.retryAfter("busy", ofMillis(500)));
    assertThat(play(Mode.ASYNC, overlapping, fails(150), hangs(), succeeds(0)).startMillis())
        .containsExactly(0L, 100L, 650L);
  }

  @Test
  void overlapsSpendQuota() {
    for (int i = 0; i < 200; i++) {
      start(overlapping);
    }
    clock.advance(ofSeconds(1));
    assertThat(attempts).hasSize(200 + 100 + 200 / 5);
  }

  @Test
  void rulesCanMakeAttemptsGoInTurn() {
    rules = rules.overlappingWhile(() -> false);
    assertThat(play(Mode.ASYNC, overlapping, fails(300), succeeds(0)).startMillis())
        .containsExactly(0L, 400L);
  }

  private CompletableFuture<Object> start(Retrier retrier) {
    return retrier.callAsync(
        in(1000),
        rules,
        attempt -> {
          attempt.onTimeout(() -> stopped.add(attempt.number()));
          CompletableFuture<Object> answer = new CompletableFuture<>();
          attempts.add(answer);
          return answer;
        });
  }

  @Test
  void completingTheCallFromOutsideCancelsItsAttempt() {
    CompletableFuture<String> work = new CompletableFuture<>();
    every(1).build().callAsync(attempt -> work).completeAsync(() -> "mine", Runnable::run);
    clock.advance(ofMillis(1));
    assertThat(work).isCancelled();
  }
}
