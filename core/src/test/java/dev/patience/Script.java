package dev.patience;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.patience.GaveUp.Reason;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** One call on the fake clock, whose attempts follow a script. The last step repeats. */
final class Script {
  /** When each attempt started, and below when it ended, in nanoseconds from the call's start. */
  final List<Long> starts = new ArrayList<>();

  final List<Long> ends = new ArrayList<>();
  long took;
  Object result;
  Throwable failure;

  private final TestClock clock;
  private final List<Step> steps;
  private final Duration startedAt;

  Script(TestClock clock, List<Step> steps) {
    this.clock = clock;
    this.steps = steps;
    this.startedAt = clock.elapsed();
  }

  static Step fails() {
    return fails(0);
  }

  static Step fails(long millis) {
    return new Step(millis, () -> new IOException("down"));
  }

  static Step fails(Throwable failure) {
    return new Step(0, () -> failure);
  }

  static Step succeeds(long millis) {
    return new Step(millis, () -> "ok");
  }

  static Step returns(String result) {
    return new Step(0, () -> result);
  }

  static Step hangs() {
    return succeeds(3_600_000);
  }

  Script play(Mode mode, Retrier retrier, Deadline deadline, CallRules<Object> rules) {
    if (mode == Mode.BLOCKING) {
      failure = catchThrowable(() -> result = retrier.call(deadline, rules, this::block));
      took = now();
      return this;
    }
    CompletableFuture<Object> done =
        retrier
            .callAsync(deadline, rules, this::start)
            .whenComplete(
                (value, thrown) -> {
                  result = value;
                  failure = thrown;
                  took = now();
                });
    while (!done.isDone()) {
      assertThat(now()).as("the call ends").isLessThan(ofDays(1).toNanos());
      clock.advance(ofMillis(now() < 20 * Nanos.SECOND ? 1 : 1000));
    }
    return this;
  }

  /** Returns why the call failed, or null if it did not. */
  Reason reason() {
    return failure == null ? null : GaveUp.find(failure).orElseThrow().reason();
  }

  String message() {
    return GaveUp.find(failure).orElseThrow().getMessage();
  }

  List<Long> startMillis() {
    return starts.stream().map(nanos -> nanos / Nanos.MILLISECOND).collect(Collectors.toList());
  }

  long tookMillis() {
    return took / Nanos.MILLISECOND;
  }

  private Object block(Attempt attempt) throws Exception {
    Step step = begin(attempt);
    clock.advance(lengthOf(step, attempt));
    attempt.deadline().check();
    Object outcome = step.outcome.get();
    if (outcome instanceof Error) {
      throw (Error) outcome;
    }
    if (outcome instanceof Exception) {
      throw (Exception) outcome;
    }
    return outcome;
  }

  private CompletableFuture<Object> start(Attempt attempt) {
    Step step = begin(attempt);
    CompletableFuture<Object> answer = new CompletableFuture<>();
    if (step.length.compareTo(attempt.deadline().remaining()) < 0) {
      Deadline.after(step.length).onExpiry(() -> complete(answer, step.outcome.get()));
    }
    return answer;
  }

  private static void complete(CompletableFuture<Object> answer, Object outcome) {
    if (outcome instanceof Throwable) {
      answer.completeExceptionally((Throwable) outcome);
    } else {
      answer.complete(outcome);
    }
  }

  private Step begin(Attempt attempt) {
    Step step = steps.get(Math.min(attempt.number(), steps.size()) - 1);
    starts.add(now());
    ends.add(now() + lengthOf(step, attempt).toNanos());
    return step;
  }

  private static Duration lengthOf(Step step, Attempt attempt) {
    return Collections.min(List.of(step.length, attempt.deadline().remaining()));
  }

  private long now() {
    return clock.elapsed().minus(startedAt).toNanos();
  }

  /** How long an attempt takes, and its result or failure. */
  static final class Step {
    private final Duration length;
    private final Supplier<Object> outcome;

    Step(long millis, Supplier<Object> outcome) {
      this.length = ofMillis(millis);
      this.outcome = outcome;
    }

    @Override
    public String toString() {
      return outcome.get() + " after " + length;
    }
  }
}
