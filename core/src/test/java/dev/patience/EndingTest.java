package dev.patience;

import static dev.patience.Script.fails;
import static dev.patience.Script.hangs;
import static dev.patience.Script.returns;
import static dev.patience.Script.succeeds;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.patience.GaveUp.Reason;
import dev.patience.Script.Step;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** What is retried, and what the caller gets when retries stop. */
class EndingTest extends OnTestClock {
  private final Retrier retrier = every(100).maxAttempts(3).build();

  @BothModes
  void theLastFailureItselfCarriesOneGaveUpWithTheTimeline(Mode mode) {
    IOException last = new IOException("password=secret");
    Script call = play(mode, retrier, in(3000), fails(20), fails(30), fails(last));
    assertThat(call.failure).isSameAs(last).hasNoCause();
    assertThat(last.getSuppressed()).hasSize(1);
    assertThat(call.message())
        .isEqualTo(
            "db gave up after 3 attempts in 250 ms: no attempts are left, with 2.75 s left of the"
                + " 3 s deadline set by GET /panel. Attempts: #1 at 0 ms: IOException after 20 ms;"
                + " #2 at 120 ms: IOException after 30 ms; #3 at 250 ms: IOException after 0 ms.");
  }

  @BothModes
  void runningOutOfTimeIsCausedByTheLastRealFailure(Mode mode) {
    IOException real = new IOException();
    Script call = play(mode, retrier, in(1000), fails(real), hangs());
    assertThat(call.failure)
        .isInstanceOf(DeadlineExceededException.class)
        .hasCauseReference(real)
        .hasMessage(
            "db gave up after 2 attempts in 1 s: the 1 s deadline set by GET /panel passed."
                + " Attempts: #1 at 0 ms: IOException after 0 ms;"
                + " #2 at 100 ms: out of time after 900 ms.");
    assertThat(call.reason()).isEqualTo(Reason.DEADLINE_EXCEEDED);
    assertThat(real.getSuppressed()).isEmpty();
  }

  @BothModes
  void anAttemptThatReachesItsCapIsRetriedAsATimeout(Mode mode) {
    Retrier capped = every(100).maxAttempts(2).attemptTimeout(ofMillis(200)).build();
    assertThat(play(mode, capped, in(1000), hangs(), succeeds(0)).tookMillis()).isEqualTo(300);
    Script call = play(mode, capped, in(1000), hangs());
    assertThat(call.reason()).isEqualTo(Reason.ATTEMPTS_EXHAUSTED);
    if (mode == Mode.BLOCKING) {
      assertThat(call.failure)
          .isInstanceOf(DeadlineExceededException.class)
          .hasCauseInstanceOf(TimeoutException.class);
    } else {
      assertThat(call.failure).isInstanceOf(TimeoutException.class);
    }
  }

  @BothModes
  void interruptsCancellationAndErrorsAreNotRetried(Mode mode) {
    for (Throwable failure :
        List.of(
            new InterruptedException(),
            new IOException(new InterruptedException()),
            new CancellationException(),
            new LinkageError())) {
      Script call = play(mode, retrier, fails(failure));
      assertThat(call.starts).hasSize(1);
      assertThat(call.failure).isSameAs(failure);
    }
    assertThat(play(mode, retrier, fails(new IllegalStateException())).starts).hasSize(3);
  }

  @BothModes
  void thePredicateChoosesWhatIsRetried(Mode mode) {
    Retrier picky = every(1).retryOn(IOException.class::isInstance).build();
    Script call = play(mode, picky, fails(), fails(new IllegalStateException()));
    assertThat(call.starts).hasSize(2);
    assertThat(call.reason()).isEqualTo(Reason.NOT_RETRYABLE);
  }

  @BothModes
  void anUnknownOutcomeIsNeverRetried(Mode mode) {
    Exception wrapped = new UncheckedIOException(OutcomeUnknown.mark(new IOException()));
    Script call = play(mode, every(1).retryOn(failure -> true).build(), fails(wrapped));
    assertThat(call.starts).hasSize(1);
    assertThat(call.reason()).isEqualTo(Reason.OUTCOME_UNKNOWN);
  }

  @BothModes
  void anExceptionThrownAgainNeitherGrowsNorMisleads(Mode mode) {
    IOException shared = new IOException();
    Retrier atOnce = every(0).build();
    for (int i = 0; i < 3; i++) {
      assertThat(play(mode, atOnce, fails(shared)).starts).hasSize(4);
    }
    Script later = play(mode, retrier, in(10), fails(shared));
    assertThat(later.reason()).isEqualTo(Reason.NO_TIME_FOR_RETRY);
    assertThat(later.message()).doesNotContain("Inside");
    assertThat(shared.getSuppressed()).hasSize(1);
  }

  @BothModes
  void twoNestedPoliciesOfThreeMakeThreeCallsUnlessTheOuterAsks(Mode mode) {
    Retrier inner = every(0).maxAttempts(3).build();
    AtomicInteger calls = new AtomicInteger();
    Step nested =
        new Step(
            0,
            () -> {
              Script call = play(mode, inner, fails());
              calls.addAndGet(call.starts.size());
              return new IllegalStateException(call.failure);
            });
    Script outer = play(mode, retrier, nested);
    assertThat(calls.getAndSet(0)).isEqualTo(3);
    assertThat(outer.reason()).isEqualTo(Reason.ALREADY_RETRIED);
    assertThat(outer.message()).contains("Inside it, db gave up after 3 attempts");

    play(mode, every(0).maxAttempts(3).retryAlreadyRetried().build(), nested);
    assertThat(calls).hasValue(9);
  }

  @BothModes
  void anInnerRetrierThatNeverRetriedDoesNotStopTheOuter(Mode mode) {
    Retrier once = every(0).maxAttempts(1).build();
    Step nested = new Step(0, () -> play(mode, once, fails()).failure);
    assertThat(play(mode, retrier, nested).starts).hasSize(3);
  }

  @BothModes
  void theCallerGetsTheLastRejectedResultAndTheOthersAreReleased(Mode mode) {
    List<Object> released = new ArrayList<>();
    rules = rules.judgingResults(result -> Verdict.retry("busy")).releasing(released::add);
    assertThat(play(mode, retrier, returns("a"), returns("b"), returns("c")).result).isEqualTo("c");
    assertThat(released).containsExactly("a", "b");
  }

  @BothModes
  void aJudgeThatThrowsEndsTheCallAndTheResultIsReleased(Mode mode) {
    List<Object> released = new ArrayList<>();
    rules = rules.judgingResults(result -> Verdict.retry(null)).releasing(released::add);
    assertThat(play(mode, retrier, returns("a")).failure).isInstanceOf(NullPointerException.class);
    assertThat(released).containsExactly("a");
  }

  @BothModes
  void aLongTimelineKeepsItsEnds(Mode mode) {
    assertThat(play(mode, every(1).maxAttempts(50).build(), fails()).message())
        .contains("#5 at", "; ...; #46 at", "#50 at")
        .doesNotContain("#6 at");
  }

  @Test
  void findSearchesCausesAndSuppressedExceptionsAndSurvivesCycles() {
    Exception first = new Exception();
    Exception second = new Exception(first);
    first.initCause(second);
    assertThat(GaveUp.find(first)).isEmpty();
    second.addSuppressed(new Exception(play(Mode.BLOCKING, retrier, fails()).failure));
    assertThat(GaveUp.find(first).map(GaveUp::attempts)).contains(3);
  }
}
