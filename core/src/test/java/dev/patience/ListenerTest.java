package dev.patience;

import static dev.patience.Script.fails;
import static dev.patience.Script.hangs;
import static dev.patience.Script.succeeds;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.patience.GaveUp.Reason;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ListenerTest extends OnTestClock {
  private final List<String> heard = new ArrayList<>();
  private final Listener recorder = new Recorder();

  @BothModes
  void hearsEachAttemptTheRetryAndTheTimeLeft(Mode mode) {
    play(mode, every(100).listener(recorder).build(), in(1000), fails(20), succeeds(30));
    assertThat(heard)
        .containsExactly(
            "db #1 FAILED 20", "db #2 in 100", "db #2 SUCCEEDED 30", "db took 150, left 850");
  }

  @BothModes
  void hearsWhyACallGaveUp(Mode mode) {
    play(mode, every(2000).listener(recorder).build(), in(1000), fails(20));
    play(mode, every(2000).listener(recorder).build(), in(1000), hangs());
    assertThat(heard)
        .containsSubsequence(
            "db NO_TIME_FOR_RETRY 20", "db #1 TIMED_OUT 1000", "db DEADLINE_EXCEEDED 1000");
  }

  @Test
  void hearsOfACancelAndOfTheResultThatCameAllTheSame() {
    CompletableFuture<String> work = new CompletableFuture<>();
    CallRules<String> releasing = CallRules.<String>defaults().releasing(heard::add);
    every(1).listener(recorder).build().callAsync(in(100), releasing, attempt -> work);
    clock.advance(ofMillis(200));
    work.complete("released");
    clock.advance(ofMillis(1));
    assertThat(heard)
        .containsExactly(
            "db cancelled ATTEMPT",
            "db #1 TIMED_OUT 100",
            "db DEADLINE_EXCEEDED 100",
            "db late",
            "released");
  }

  @Test
  void aBlockingSuccessAfterTheDeadlineIsLate() {
    every(1).listener(recorder).build().run(in(100), attempt -> clock.advance(ofMillis(150)));
    assertThat(heard).containsExactly("db #1 SUCCEEDED 150", "db late", "db took 150, left 0");
  }

  @Test
  void anAttemptThatLosesToAnOverlappingOneIsAbandoned() {
    play(Mode.ASYNC, every(100).overlap().listener(recorder).build(), hangs(), succeeds(10));
    assertThat(heard).contains("db #2 SUCCEEDED 10", "db cancelled ATTEMPT", "db #1 ABANDONED 110");
  }

  @BothModes
  void aListenerThatThrowsChangesNoResultAndSilencesNoOther(Mode mode) {
    Listener broken =
        (Listener)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Listener.class},
                (proxy, method, arguments) -> {
                  if (method.getName().equals("equals")) {
                    return proxy == arguments[0];
                  }
                  throw new AssertionError("broken");
                });
    Retrier retrier = every(100).listener(broken).listener(recorder).build();
    assertThat(play(mode, retrier, fails(), succeeds(0)).result).isEqualTo("ok");
    assertThat(heard).hasSize(4);
    assertThat(play(mode, retrier, fails()).reason()).isEqualTo(Reason.ATTEMPTS_EXHAUSTED);
  }

  @BothModes
  void eachTargetReportsUnderTheRetriersNameAndAListenerAddedTwiceHearsOnce(Mode mode) {
    Retrier retrier = every(1).listener(recorder).build().reportingTo(recorder).forTarget("host");
    play(mode, retrier, in(1000), succeeds(5));
    assertThat(heard).containsExactly("db #1 SUCCEEDED 5", "db took 5, left 995");
  }

  @Test
  void aDeadlineThatIsOnlyObservedCutsNothingAndReportsOverdueWorkInInnerScopes() {
    try (Deadline.Scope outer = in(100).observedOnly(recorder).attach();
        Deadline.Scope inner = in(5000).attach()) {
      Deadline.current().reportIfOverdue("quick");
      clock.advance(ofMillis(130));
      Deadline.current().check();
      Deadline.current().reportIfOverdue("slow");
    }
    assertThat(heard).containsExactly("slow over by 30");
  }

  private final class Recorder implements Listener {
    @Override
    public void wouldHaveCut(String name, Duration overrun) {
      heard.add(name + " over by " + overrun.toMillis());
    }

    @Override
    public void attemptEnded(String name, int attempt, Outcome outcome, Duration took) {
      heard.add(name + " #" + attempt + " " + outcome + " " + took.toMillis());
    }

    @Override
    public void retrying(String name, int nextAttempt, Duration wait) {
      heard.add(name + " #" + nextAttempt + " in " + wait.toMillis());
    }

    @Override
    public void succeeded(String name, Duration took, Deadline deadline) {
      heard.add(name + " took " + took.toMillis() + ", left " + deadline.remaining().toMillis());
    }

    @Override
    public void gaveUp(String name, GaveUp why, Duration took, Deadline deadline) {
      heard.add(name + " " + why.reason() + " " + took.toMillis());
    }

    @Override
    public void lateResult(String name) {
      heard.add(name + " late");
    }

    @Override
    public void cancelled(String name, Work work) {
      heard.add(name + " cancelled " + work);
    }
  }
}
