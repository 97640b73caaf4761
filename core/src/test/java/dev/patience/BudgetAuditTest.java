package dev.patience;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.resilience4j.core.IntervalFunction;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BudgetAuditTest {
  private final Retry fiveRetries = Retry.of("db", RetryConfig.custom().maxAttempts(6).build());
  private final Retrier defaults = Retrier.builder("db").build();

  @Test
  void theIncidentGetsItsWorstCaseItsArithmeticAndASettingThatFits() {
    BudgetAudit audit = browser().add("data layer", Budgeted.of(fiveRetries, ofSeconds(60)));
    String table =
        String.join(
            "\n",
            "The caller waits 30 s, and no deadline is enforced.",
            "What        Worst case  Verdict",
            "data layer  362.5 s     332.5 s over",
            "    = 6 attempts x (60 s attemptTimeout of db) + 2.5 s of waits",
            "    Would fit with attemptTimeout of db = 4 s");
    assertThat(audit).hasToString(table);
    assertThatThrownBy(audit::assertFits)
        .isInstanceOf(IllegalStateException.class)
        .hasMessageEndingWith(table);
    browser().add("data layer", Budgeted.of(fiveRetries, ofSeconds(4))).assertFits();
  }

  @Test
  void ourDefaultsAreUnboundedUntilADeadlineIsEnforced() {
    BudgetAudit audit = browser().add("db", defaults);
    assertThat(audit.fits()).isFalse();
    assertThat(audit.toString()).contains("unbounded", "an enforced deadline = 27 s");
    audit.enforcedDeadline(ofSeconds(27)).assertFits();
    audit.enforcedDeadline(ofSeconds(30)).assertFits();
  }

  @Test
  void aDeadlineBeyondTheCallersPatienceFailsByItself() {
    BudgetAudit audit = browser().enforcedDeadline(ofSeconds(31));
    assertThat(audit.fits()).isFalse();
    assertThat(audit.toString()).contains("1 s over", "an enforced deadline = 27 s");
  }

  @Test
  void aDeadlineDoesNotShortenWhatIgnoresIt() {
    Budgeted slow = Budgeted.timeout("readTimeout", ofSeconds(10));
    assertThat(seconds(Budgeted.of(fiveRetries, slow), 25)).isEqualTo(62.5);
    assertThat(seconds(Budgeted.of(defaults, slow), 25)).isEqualTo(35);
    assertThat(seconds(Budgeted.of(fiveRetries, defaults), 25)).isEqualTo(27.5);
    assertThat(seconds(Budgeted.inSequence(slow, defaults), 25)).isEqualTo(25);
    assertThat(seconds(Budgeted.inSequence(defaults, slow), 25)).isEqualTo(35);
  }

  @Test
  void nestedRetriesMultiply() {
    Budgeted nested = Budgeted.of(fiveRetries, Budgeted.of(fiveRetries, ofSeconds(1)));
    assertThat(seconds(nested, 1)).isEqualTo(6 * 8.5 + 2.5);
  }

  @Test
  void whatIsUnknownNeverFitsHoweverItIsBounded() {
    Budgeted inside = Budgeted.of(defaults, WorstCase.unknown("a thing").endingAtDeadline());
    BudgetAudit audit = browser().enforcedDeadline(ofSeconds(1)).add("db", inside);
    assertThat(audit.fits()).isFalse();
    assertThat(audit.toString()).contains("cannot be checked").doesNotContain("Would fit");
  }

  @Test
  void waitsThatDependOnTheFailureAreUnknown() {
    RetryConfig config =
        RetryConfig.custom()
            .intervalBiFunction((attempt, outcome) -> outcome.isLeft() ? 1L : 99_000L)
            .build();
    BudgetAudit audit = browser().add("db", Budgeted.of(Retry.of("db", config), ofSeconds(1)));
    assertThat(audit.fits()).isFalse();
    assertThat(audit.toString()).contains("the waits of db (unknown)");
  }

  @Test
  void jitteredWaitsCountAtTheirTop() {
    RetryConfig config =
        RetryConfig.custom()
            .intervalFunction(IntervalFunction.ofRandomized(ofSeconds(2), 0.5))
            .build();
    assertThat(seconds(Budgeted.of(Retry.of("db", config), ofSeconds(1)), 1)).isBetween(9.0, 9.2);
  }

  @Test
  void endlessAttemptsEndOnlyAtALimitOrADeadline() {
    Retrier.Builder endless =
        Retrier.builder("db")
            .maxAttempts(Integer.MAX_VALUE)
            .backoff(ofMillis(1), 1)
            .attemptTimeout(ofMillis(1));
    assertThat(browser().add("db", endless.build()).toString())
        .contains("unbounded", "maxAttempts of db = 4");
    assertThat(seconds(endless.build(), 25)).isEqualTo(25);
    assertThat(seconds(endless.totalLimit(ofSeconds(7)).build(), 25)).isEqualTo(7);
  }

  @Test
  void hugeWaitsDoNotOverflowIntoAFit() {
    Retrier huge =
        Retrier.builder("db")
            .maxAttempts(150)
            .backoff(ofSeconds(1), 10)
            .attemptTimeout(ofSeconds(1))
            .build();
    assertThat(browser().add("db", huge).fits()).isFalse();
  }

  @Test
  void aNameCannotForgeARow() {
    assertThat(browser().add("a\nb %s", defaults).toString()).contains("\na b %s ");
  }

  private static BudgetAudit browser() {
    return BudgetAudit.callerWaits(ofSeconds(30));
  }

  private static double seconds(Budgeted subject, long deadlineSeconds) {
    return subject.worstCase().under(deadlineSeconds * Nanos.SECOND, Map.of()) / 1e9;
  }
}
