package dev.patience;

import static dev.patience.Script.fails;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.patience.GaveUp.Reason;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BlockingCallTest extends OnTestClock {
  private final Retrier interrupting = every(100).interruptOnTimeout().build();

  @Test
  void attemptsRunInTurnOnTheCallersThreadWithTheirDeadlineAttached() throws IOException {
    Thread caller = Thread.currentThread();
    Retrier retrier = every(100).attemptTimeout(ofMillis(200)).overlap().build();
    int number =
        retrier.call(
            in(3000),
            attempt -> {
              assertThat(Thread.currentThread()).isSameAs(caller);
              assertThat(Deadline.current()).isSameAs(attempt.deadline());
              assertThat(Deadline.current().remaining()).isEqualTo(ofMillis(200));
              clock.advance(ofMillis(150));
              if (attempt.number() == 1) {
                throw new IOException();
              }
              return attempt.number();
            });
    assertThat(number).isEqualTo(2);
    assertThat(clock.elapsed()).isEqualTo(ofMillis(400));
    assertThat(Deadline.current().isBounded()).isFalse();
  }

  @Test
  void aLateSuccessIsReturnedAndInterruptedOnlyIfAsked() {
    Retrier.Operation<Boolean, RuntimeException> late =
        attempt -> {
          clock.advance(ofSeconds(2));
          return Thread.currentThread().isInterrupted();
        };
    assertThat(every(100).build().call(in(1000), late)).isFalse();
    assertThat(interrupting.call(in(1000), late)).isTrue();
    assertThat(Thread.interrupted()).isFalse();
  }

  @Test
  void ourInterruptBecomesADeadlineFailure() {
    assertThatThrownBy(() -> interrupting.run(in(1000), attempt -> sleep(2000)))
        .isInstanceOf(DeadlineExceededException.class)
        .hasNoCause();
  }

  @Test
  void nestedInterruptingCallsEndInADeadlineFailure() {
    assertThatThrownBy(
            () -> interrupting.run(in(1000), outer -> interrupting.run(inner -> sleep(2000))))
        .isInstanceOf(DeadlineExceededException.class);
  }

  @Test
  void anInterruptFromElsewhereKeepsItsFlag() {
    Thread.currentThread().interrupt();
    interrupting.run(in(1000), attempt -> clock.advance(ofSeconds(2)));
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void anInterruptFromElsewhereIsNotMistakenForTheAttemptsTimeout() {
    Retrier capped = every(100).attemptTimeout(ofMillis(200)).build();
    Throwable failure =
        catchThrowable(
            () ->
                capped.run(
                    attempt -> {
                      attempt.onTimeout(() -> {});
                      in(300).onExpiry(Thread.currentThread()::interrupt);
                      sleep(400);
                    }));
    assertThat(failure).isInstanceOf(InterruptedException.class);
    assertThat(GaveUp.find(failure).map(GaveUp::attempts)).contains(1);
  }

  @Test
  void interruptedWhileWaitingItRestoresTheFlagAndThrowsTheLastFailure() {
    in(50).onExpiry(Thread.currentThread()::interrupt);
    Script call = play(Mode.BLOCKING, interrupting, fails());
    assertThat(Thread.interrupted()).isTrue();
    assertThat(call.failure).isInstanceOf(IOException.class);
    assertThat(call.reason()).isEqualTo(Reason.INTERRUPTED);
    assertThat(call.starts).hasSize(1);
  }

  @Test
  void aCancelActionRunsOnlyForAnAttemptThatRanOutOfTime() {
    List<String> ran = new ArrayList<>();
    Retrier retrier = every(100).build();
    retrier.run(in(1000), attempt -> attempt.onTimeout(() -> ran.add("quick")));
    retrier.run(
        in(1000),
        attempt -> {
          attempt.onTimeout(() -> ran.add("slow"));
          clock.advance(ofSeconds(2));
          attempt.onTimeout(() -> ran.add("registered late"));
        });
    assertThat(ran).containsExactly("slow", "registered late");
  }

  private static void sleep(long millis) throws InterruptedException {
    Deadline.current().clock.sleep(millis * Nanos.MILLISECOND);
  }
}
