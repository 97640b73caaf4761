package dev.patience;

import static dev.patience.Script.fails;
import static dev.patience.Script.hangs;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.patience.Script.Step;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/** The audit's arithmetic against real runs on the fake clock. */
class BudgetPropertiesTest {
  @Property(seed = "1", tries = 500)
  void noRunExceedsTheWorstCase(@ForAll long seed, @ForAll Mode mode) {
    Random random = new Random(seed);
    Retrier.Builder policy = anyPolicy(random).attemptTimeout(upTo(1500, random));
    Retrier retrier = (random.nextBoolean() ? policy.overlap() : policy).build();
    Duration deadline = random.nextBoolean() ? upTo(8000, random) : null;
    List<Step> steps = List.of(fails(random.nextInt(1500)), fails(random.nextInt(50)), hangs());
    assertThat(took(retrier, mode, deadline, steps)).isLessThanOrEqualTo(worst(retrier, deadline));
  }

  @Property(seed = "2", tries = 300)
  void theWorstRunReachesIt(@ForAll long seed, @ForAll Mode mode) {
    Random random = new Random(seed);
    Retrier retrier =
        Retrier.builder("db")
            .maxAttempts(1 + random.nextInt(6))
            .backoff(upTo(500, random), 1 + random.nextInt(2))
            .attemptTimeout(upTo(1500, random))
            .build();
    assertThat(took(retrier, mode, null, List.of(hangs()))).isEqualTo(worst(retrier, null));
  }

  @Property(seed = "3", tries = 100)
  void theWorstRunOfOurDefaultsReachesTheDeadline(
      @ForAll @IntRange(min = 1, max = 9000) int millis, @ForAll Mode mode) {
    Retrier retrier = Retrier.builder("db").build();
    assertThat(took(retrier, mode, ofMillis(millis), List.of(hangs())))
        .isEqualTo(worst(retrier, ofMillis(millis)));
  }

  @Property(seed = "4", tries = 1000)
  void noNestedRunOfStepsThatIgnoreTheDeadlineExceedsIt(@ForAll long seed) {
    Random random = new Random(seed);
    Retrier outer = anyPolicy(random).retryAlreadyRetried().build();
    Retrier inner = anyPolicy(random).build();
    Duration timeout = upTo(1000, random);
    Duration deadline = upTo(20_000, random);
    Budgeted step = Budgeted.timeout("step", timeout);
    Budgeted all = Budgeted.of(outer, Budgeted.inSequence(step, Budgeted.of(inner, step)));
    try (TestClock clock = new TestClock(seed, seed)) {
      Retrier.Action<IOException> failing =
          attempt -> {
            clock.advance(random.nextBoolean() ? timeout : upTo((int) timeout.toMillis(), random));
            throw new IOException();
          };
      Retrier.Action<IOException> both =
          attempt -> {
            clock.advance(timeout);
            inner.run(failing);
          };
      assertThat(catchThrowable(() -> outer.run(Deadline.after(deadline), both))).isNotNull();
      assertThat(clock.elapsed().toNanos()).isLessThanOrEqualTo(worst(all, deadline));
    }
  }

  @Property(seed = "5", tries = 300)
  void theSuggestedSettingsPassOnceApplied(
      @ForAll @IntRange(min = 1, max = 300) int attempts,
      @ForAll @IntRange(min = 1, max = 90_000) int timeout,
      @ForAll @IntRange(min = 1, max = 20_000) int wait,
      @ForAll @IntRange(min = 250, max = 60_000) int patience,
      @ForAll boolean plain) {
    BudgetAudit before = audit(patience, attempts, timeout, wait, plain);
    Assume.that(!before.fits());
    String table = before.toString();
    Matcher fewer = Pattern.compile("maxAttempts of db = (\\d+)").matcher(table);
    Matcher shorter = Pattern.compile("attemptTimeout of db = (\\d+) (m?)s").matcher(table);
    int newAttempts = fewer.find() ? Integer.parseInt(fewer.group(1)) : attempts;
    int newTimeout =
        shorter.find()
            ? Integer.parseInt(shorter.group(1)) * (shorter.group(2).isEmpty() ? 1000 : 1)
            : timeout;
    audit(patience, newAttempts, newTimeout, wait, plain).assertFits();
  }

  private static BudgetAudit audit(
      int patience, int attempts, int timeout, int wait, boolean plain) {
    Retry retry =
        Retry.of(
            "db", RetryConfig.custom().maxAttempts(attempts).waitDuration(ofMillis(wait)).build());
    Budgeted subject =
        plain
            ? Budgeted.of(retry, ofMillis(timeout))
            : Retrier.builder(retry).attemptTimeout(ofMillis(timeout)).build();
    return BudgetAudit.callerWaits(ofMillis(patience)).add("db", subject);
  }

  private static Retrier.Builder anyPolicy(Random random) {
    Retrier.Builder policy =
        Retrier.builder("db").maxAttempts(1 + random.nextInt(5)).minAttemptTime(upTo(300, random));
    if (random.nextBoolean()) {
      policy.backoff(upTo(800, random), 1.5);
    }
    if (random.nextBoolean()) {
      policy.totalLimit(upTo(8000, random));
    }
    return random.nextBoolean() ? policy.attemptTimeout(upTo(3000, random)) : policy;
  }

  private static Duration upTo(int millis, Random random) {
    return ofMillis(1 + random.nextInt(millis));
  }

  private static long worst(Budgeted subject, Duration deadline) {
    return subject
        .worstCase()
        .under(deadline == null ? WorstCase.NEVER : deadline.toNanos(), Map.of());
  }

  private static long took(Retrier retrier, Mode mode, Duration limit, List<Step> steps) {
    try (TestClock clock = TestClock.attach()) {
      Deadline deadline = limit == null ? Deadline.none() : Deadline.after(limit);
      return new Script(clock, steps).play(mode, retrier, deadline, CallRules.defaults()).took;
    }
  }
}
