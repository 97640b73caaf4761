package dev.patience;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.lang.management.ManagementFactory;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FitWatchTest extends OnTestClock {
  @RegisterExtension final CapturedLog log = new CapturedLog(BudgetAudit.class);

  private final Retrier incident =
      Retrier.builder(Retry.of("db", RetryConfig.custom().maxAttempts(6).build()))
          .attemptTimeout(ofSeconds(60))
          .build();

  @Test
  void settingsThatOutlastEveryDeadlineAreReportedOnceForAllTargets() {
    traffic(incident, i -> in(30_000));
    assertThat(log.list).hasSize(1);
    assertThat(log.list.get(0).getFormattedMessage())
        .startsWith("db: ")
        .contains("362.5 s", "30 s left");
  }

  @Test
  void anOddCallerDoesNotSetItOffHoweverOftenItCalls() {
    traffic(incident, i -> in(i % 50 == 0 ? 400_000 : 5));
    traffic(incident, i -> i % 50 == 0 ? Deadline.none() : in(5));
    assertThat(log.list).isEmpty();
  }

  @Test
  void oneGenerousCallerDoesNotSilenceItForGood() {
    traffic(incident, i -> i == 0 ? Deadline.none() : in(30_000));
    assertThat(log.list).hasSize(1);
  }

  @Test
  void aBurstOrAFewCallsAreNoEvidence() {
    for (int i = 0; i < 1000; i++) {
      incident.run(in(5), attempt -> {});
    }
    Retrier quiet = every(10_000).build();
    for (int i = 0; i < 19; i++) {
      quiet.run(in(5), attempt -> {});
      clock.advance(ofSeconds(3600));
    }
    assertThat(log.list).isEmpty();
  }

  @Test
  void ourDefaultsAndSettingsThatFitAreNeverReported() {
    traffic(Retrier.builder("db").build(), i -> in(5));
    traffic(Retrier.builder("db").maxAttempts(99).longestWait(ofSeconds(2)).build(), i -> in(5));
    traffic(Retrier.builder("db").attemptTimeout(ofMillis(100)).build(), i -> in(400));
    traffic(every(100).maxAttempts(Integer.MAX_VALUE).build(), i -> in(400));
    traffic(every(10_000).totalLimit(ofMillis(300)).build(), i -> in(400));
    assertThat(log.list).isEmpty();
  }

  @Test
  void probesAreNotCallers() {
    traffic(incident, i -> in(5).asProbe());
    assertThat(log.list).isEmpty();
  }

  @Test
  void watchingAllocatesNothing() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long thread = Thread.currentThread().getId();
    Deadline deadline = in(30_000);
    long before = threads.getThreadAllocatedBytes(thread);
    for (int now = 0; now < 100_000; now++) {
      incident.fitWatch.arrived(deadline, now);
    }
    assertThat(threads.getThreadAllocatedBytes(thread) - before).isLessThan(100_000);
  }

  /** Ten minutes of healthy calls. */
  private void traffic(Retrier retrier, IntFunction<Deadline> deadlines) {
    for (int i = 0; i < 600; i++) {
      retrier.forTarget("host" + i % 3).run(deadlines.apply(i), attempt -> {});
      clock.advance(ofSeconds(1));
    }
  }
}
