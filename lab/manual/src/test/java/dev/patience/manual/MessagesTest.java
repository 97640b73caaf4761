package dev.patience.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.patience.BudgetAudit;
import dev.patience.Budgeted;
import dev.patience.Deadline;
import dev.patience.GaveUp;
import dev.patience.Retrier;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The output that the manual shows is what Patience writes. */
class MessagesTest extends OnTestClock {
  @Test
  void theAuditPrintsTheTableThatIsShown() throws IOException {
    Retry retry = Retry.of("db", RetryConfig.custom().maxAttempts(6).build());

    BudgetAudit audit =
        BudgetAudit.callerWaits(Duration.ofSeconds(30))
            .add("data layer", Budgeted.of(retry, Duration.ofSeconds(60)));

    assertThat(audit.toString())
        .isEqualToNormalizingWhitespace(Page.named("docs/budget.md").blocks("text").get(0));
  }

  @Test
  void aFailureHasTheMessageThatIsShown() throws IOException {
    Retrier db = Retrier.builder("db").backoff(Duration.ofMillis(100), 1).build();

    Throwable failure =
        catchThrowable(
            () ->
                db.run(
                    Deadline.after(Duration.ofSeconds(1), "GET /panel"),
                    attempt -> {
                      if (attempt.number() == 1) {
                        throw new IOException("down");
                      }
                      clock.advance(attempt.deadline().remaining());
                      attempt.deadline().check();
                    }));

    assertThat(GaveUp.find(failure).orElseThrow().getMessage())
        .isEqualToNormalizingWhitespace(Page.named("docs/failures.md").blocks("text").get(0));
  }
}
