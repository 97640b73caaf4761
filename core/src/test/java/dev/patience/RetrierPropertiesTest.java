package dev.patience;

import static dev.patience.Script.fails;
import static dev.patience.Script.hangs;
import static dev.patience.Script.returns;
import static dev.patience.Script.succeeds;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.patience.Script.Step;
import java.util.List;
import java.util.concurrent.CancellationException;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** What holds for any policy, deadline and run of failures. */
class RetrierPropertiesTest {
  @Property(seed = "1", tries = 500)
  void noAttemptStartsLateAndNoCallEndsLate(
      @ForAll("cases") Case given, @ForAll Mode mode, @ForAll boolean overlap) {
    Script call = given.play(mode, overlap);
    long deadline = given.deadline * Nanos.MILLISECOND;
    long cost = Math.max(50, given.minAttemptTime) * Nanos.MILLISECOND;
    assertThat(call.starts.isEmpty()).isEqualTo(deadline == 0);
    assertThat(call.starts).hasSizeLessThanOrEqualTo(given.maxAttempts);
    assertThat(call.starts.stream().skip(1)).allMatch(start -> start + cost <= deadline);
    assertThat(call.took).isLessThanOrEqualTo(deadline);
  }

  @Property(seed = "2", tries = 500)
  void noWaitIsSleptInVain(@ForAll("cases") Case given, @ForAll Mode mode) {
    Script call = given.play(mode, false);
    long lastEnd = call.ends.stream().mapToLong(end -> end).max().orElse(0);
    assertThat(call.took).isEqualTo(lastEnd);
  }

  @Property(seed = "3", tries = 500)
  void blockingAndAsyncCallsDecideAlike(@ForAll("cases") Case given) {
    Script blocking = given.play(Mode.BLOCKING, false);
    Script async = given.play(Mode.ASYNC, false);
    assertThat(async.starts).isEqualTo(blocking.starts);
    assertThat(async.took).isEqualTo(blocking.took);
    assertThat(async.result).isEqualTo(blocking.result);
    assertThat(async.reason()).isEqualTo(blocking.reason());
    if (blocking.failure != null) {
      assertThat(async.message()).isEqualTo(blocking.message());
    }
  }

  @Provide
  Arbitrary<Case> cases() {
    Arbitrary<Integer> millis = Arbitraries.integers().between(0, 1500);
    Arbitrary<Step> steps =
        Arbitraries.oneOf(
            millis.map(length -> fails(length)),
            millis.map(length -> fails(length / 20)),
            millis.map(length -> succeeds(length)),
            Arbitraries.of(hangs(), returns("busy"), new Step(5, CancellationException::new)));
    return Combinators.combine(
            Arbitraries.integers().between(1, 8),
            millis.injectNull(0.5),
            millis.injectNull(0.5),
            Arbitraries.integers().between(0, 300),
            Arbitraries.integers().between(0, 8000),
            steps.list().ofMinSize(1).ofMaxSize(8),
            Arbitraries.longs())
        .as(Case::new);
  }

  /** Times are in milliseconds, and null leaves a setting at its default. */
  static final class Case {
    final int maxAttempts;
    final Integer backoff;
    final Integer cap;
    final int minAttemptTime;
    final int deadline;
    final List<Step> steps;
    final long epoch;

    Case(
        int maxAttempts,
        Integer backoff,
        Integer cap,
        int minAttemptTime,
        int deadline,
        List<Step> steps,
        long epoch) {
      this.maxAttempts = maxAttempts;
      this.backoff = backoff;
      this.cap = cap;
      this.minAttemptTime = minAttemptTime;
      this.deadline = deadline;
      this.steps = steps;
      this.epoch = epoch;
    }

    Script play(Mode mode, boolean overlap) {
      Retrier.Builder policy =
          Retrier.builder("db").maxAttempts(maxAttempts).minAttemptTime(ofMillis(minAttemptTime));
      if (backoff != null) {
        policy.backoff(ofMillis(backoff), 1.5);
      }
      if (cap != null) {
        policy.attemptTimeout(ofMillis(cap + 1));
      }
      if (overlap) {
        policy.overlap();
      }
      CallRules<Object> rules =
          CallRules.defaults()
              .judgingResults(
                  r ->
                      r.equals("busy")
                          ? Verdict.retryAfter("busy", ofMillis(400))
                          : Verdict.accept());
      try (TestClock clock = new TestClock(epoch, epoch)) {
        Script call =
            new Script(clock, steps)
                .play(mode, policy.build(), Deadline.after(ofMillis(deadline)), rules);
        clock.advance(ofDays(1)); // An attempt that was left scheduled would start now.
        return call;
      }
    }

    @Override
    public String toString() {
      return String.format(
          "maxAttempts %s, backoff %s, cap %s, minAttemptTime %s, deadline %s, epoch %s: %s",
          maxAttempts, backoff, cap, minAttemptTime, deadline, epoch, steps);
    }
  }
}
