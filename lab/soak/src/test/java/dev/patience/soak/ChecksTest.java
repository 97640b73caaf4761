package dev.patience.soak;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A soak that passes means something only if its checks can fail. */
class ChecksTest {
  private final Findings findings = new Findings();
  private final Watchdog watchdog = new Watchdog(findings);
  private final Calls calls = new Calls(watchdog, findings);
  private final Semaphore release = new Semaphore(0);

  @Test
  void aHungStepEndsTheRunAndShowsItsStack() throws Exception {
    watchdog.supervise(
        () -> {
          try (Watchdog.Watch watch = watchdog.watch("a query", ofMillis(200))) {
            release.acquire();
          }
        });
    release.release();
    assertThat(failure())
        .contains("Hung: a query took over 200 ms", "dev.patience.soak.ChecksTest.lambda");
  }

  @Test
  void aThreadAndASocketThatStayAreNamed() throws Exception {
    Census before = new Census();
    new Thread(release::acquireUninterruptibly, "stray").start();
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertThat(new Census().beyond(before))
          .anyMatch(excess -> excess.startsWith("A thread is left: stray"))
          .anyMatch(excess -> excess.startsWith("Sockets rose"));
    } finally {
      release.release();
    }
  }

  @Test
  void aStrayInterruptFlagIsFound() {
    calls.within(ofSeconds(1), new Tally("careless"), () -> Thread.currentThread().interrupt());
    assertThat(failure()).contains("careless: a call that nobody interrupted");
  }

  @ParameterizedTest
  @CsvSource({"45s, PT45S", "' 10 Min', PT10M", "2H, PT2H"})
  void aDurationIsReadAsPeopleTypeIt(String typed, Duration meant) {
    assertThat(SoakCommand.length(typed)).isEqualTo(meant);
  }

  @ParameterizedTest
  @ValueSource(strings = {"10", "0s", "-1m", "5ms"})
  void anUnclearDurationIsRefused(String typed) {
    assertThatThrownBy(() -> SoakCommand.length(typed)).hasMessageContaining("such as 45s");
  }

  private String failure() {
    StringWriter report = new StringWriter();
    assertThat(findings.report(new PrintWriter(report))).isOne();
    return report.toString();
  }
}
