package dev.patience.micrometer;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.patience.Deadline;
import dev.patience.Listener.Work;
import dev.patience.Retrier;
import dev.patience.TestClock;
import io.github.resilience4j.micrometer.tagged.TaggedRetryMetrics;
import io.github.resilience4j.retry.RetryConfig;
import io.github.resilience4j.retry.RetryRegistry;
import io.micrometer.prometheus.PrometheusConfig;
import io.micrometer.prometheus.PrometheusMeterRegistry;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PatienceMetricsTest {
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final PatienceMetrics metrics = new PatienceMetrics();

  @BeforeEach
  void bind() {
    metrics.bindTo(registry);
  }

  @Test
  void callsShowInPrometheusBesideResilience4jsOwnMeters() throws IOException {
    RetryRegistry retries =
        RetryRegistry.of(RetryConfig.custom().waitDuration(ofMillis(250)).build());
    TaggedRetryMetrics.ofRetryRegistry(retries).bindTo(registry);
    Retrier retrier = Retrier.builder(retries.retry("db")).listener(metrics).build();
    Retrier.Action<IOException> failsOnce =
        attempt -> {
          if (attempt.number() == 1) {
            throw new IOException();
          }
        };

    try (TestClock clock = TestClock.attach()) {
      retrier.run(Deadline.after(ofMillis(750)), failsOnce);
      assertThat(catchThrowable(() -> retrier.run(Deadline.after(ofMillis(50)), failsOnce)))
          .isInstanceOf(IOException.class);
    }

    assertThat(registry.scrape())
        .contains(
            "patience_calls_seconds_count{name=\"db\",outcome=\"succeeded\",} 1.0",
            "patience_calls_seconds_sum{name=\"db\",outcome=\"succeeded\",} 0.25",
            "patience_calls_seconds_count{name=\"db\",outcome=\"no_time_for_retry\",} 1.0",
            "patience_attempts_seconds_count{name=\"db\",outcome=\"failed\",} 2.0",
            "patience_retries_total{name=\"db\",} 1.0",
            "patience_time_left_seconds_sum{name=\"db\",} 0.55",
            "patience_time_left_seconds_bucket{name=\"db\",le=\"0.1\",} 1.0",
            "resilience4j_retry_calls_total{kind=\"successful_with_retry\",name=\"db\",} 1.0");
  }

  @Test
  void aDataSourcesEventsShowInPrometheus() {
    metrics.connected("db", ofMillis(500), true);
    metrics.connected("db", ofMillis(1), false);
    metrics.cancelled("db", Work.STATEMENT);
    metrics.lateResult("db");
    metrics.healthChanged("db", false);
    metrics.healthChanged("db", true);
    System.gc(); // A gauge that is held weakly would now read NaN.

    assertThat(registry.scrape())
        .contains(
            "patience_connects_seconds_sum{name=\"db\",state=\"first\",} 0.5",
            "patience_connects_seconds_sum{name=\"db\",state=\"warm\",} 0.001",
            "patience_cancels_total{name=\"db\",work=\"statement\",} 1.0",
            "patience_late_results_total{name=\"db\",} 1.0",
            "patience_health{name=\"db\",} 1.0");
  }

  @Test
  void namesAreBounded() {
    for (int i = 0; i < 1000; i++) {
      metrics.lateResult("tenant" + i);
    }
    assertThat(registry.find("patience.late.results").counters()).hasSize(101);
    assertThat(registry.scrape()).contains("patience_late_results_total{name=\"other\",} 900.0");
  }
}
