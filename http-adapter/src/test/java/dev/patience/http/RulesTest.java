package dev.patience.http;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.patience.Deadline;
import dev.patience.Retrier;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RulesTest {
  private static final Instant NOW = Instant.parse("1994-11-06T08:49:30Z");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "' 7 ' | 7000",
        "1.5 | 1500",
        "Sun, 06 Nov 1994 08:49:37 GMT | 7000",
        "sun,  6 NOV 1994 08:49:37 utc | 7000",
        "Sunday, 06-Nov-94 08:49:37 GMT | 7000",
        "Sun Nov  6 08:49:37 1994 | 7000",
        "Mon, 06 Nov 1994 08:49:37 GMT | 7000",
        "Sun, 06 Nov 1994 08:00:00 GMT | 0",
        "Sun, 99 Nov 1994 08:49:37 GMT | 0",
        "Sun, 06 Nov 1994 23:59:60 GMT | 54630000",
        "-7 | 0",
        "'' | 0"
      })
  void readsRetryAfter(String value, long millis) {
    assertThat(RetryAfter.parse(value, "no date", NOW)).isEqualTo(ofMillis(millis));
  }

  @ParameterizedTest
  @CsvSource({
    "GRPC, 1H, PT1H",
    "GRPC, 2M, PT2M",
    "GRPC, 2m, PT0.002S",
    "GRPC, 3 s, PT3S",
    "GRPC, 99999999n, PT0.099999999S",
    "GRPC, 999999999n,",
    "GRPC, m,",
    "GRPC, 5x,",
    "ENVOY, 0,",
    "REQUEST_TIMEOUT_MS, 1500.0, PT1.5S",
    "REQUEST_TIMEOUT_MS, 007, PT0.007S",
    "REQUEST_TIMEOUT_MS, 1e3,",
    "REQUEST_TIMEOUT_MS, 1.2.3,",
    "REQUEST_TIMEOUT_MS, .,"
  })
  void readsDeadlineHeaders(DeadlineHeader header, String value, Duration expected) {
    assertThat(header.shortestIn(value))
        .isEqualTo(expected == null ? DeadlineHeader.NO_LIMIT : expected.toNanos());
  }

  @Test
  void aDateOfOver64CharactersIsNotParsed() {
    String longest = String.format("%64s", "Sun, 06 Nov 1994 08:49:37 GMT");
    assertThat(RetryAfter.parse(longest, null, NOW)).isEqualTo(ofSeconds(7));
    assertThat(RetryAfter.parse(" " + longest, null, NOW)).isZero();
  }

  @Test
  void aHeaderNeverSaysZeroNorMoreThanIsLeft() {
    for (long nanos = 1; nanos > 0; nanos = nanos < Long.MAX_VALUE / 3 ? nanos * 3 : -1) {
      for (DeadlineHeader header : DeadlineHeader.values()) {
        long told = header.shortestIn(header.format(Duration.ofNanos(nanos)));
        assertThat(told).isBetween(1_000_000L, Math.max(1_000_000, nanos));
      }
    }
  }

  @Test
  void theLongestPathDecidesAtWholeSegments() {
    PathBudgets budgets = PathBudgets.of(1).with("/a/b/**", 3).with(" /a/ ", 2);
    assertThat(Stream.of("/", "/ab", "/a", "/a/bc", "/a/b", "/a/b/c").map(budgets::forPath))
        .containsExactly(1L, 1L, 2L, 2L, 3L, 3L);
    assertThat(budgets.with("/*", 4).forPath("/ab")).isEqualTo(4);
  }

  @Test
  void refusesNonsenseByName() {
    ServerPolicy edge = ServerPolicy.edge(ofSeconds(3));
    assertThatThrownBy(() -> ServerPolicy.edge(Duration.ZERO)).hasMessageContaining("budget");
    assertThatThrownBy(() -> edge.noBudget("reports")).hasMessageContaining("path");
    assertThatThrownBy(() -> edge.noBudget("/*/reports")).hasMessageContaining("wildcard");
    assertThatThrownBy(() -> edge.reserve(ofSeconds(3))).hasMessageContaining("reserve");
    assertThatThrownBy(() -> edge.trusting(request -> true)).hasMessageContaining("internal");
  }

  @Test
  void manyHostsLeaveBoundedStateAndABusyOneKeepsItsOwn() {
    HostMap<Object> hosts = new HostMap<>(host -> new Object());
    Object busy = hosts.get("busy");
    for (int i = 0; i < 100_000; i++) {
      hosts.get("host" + i);
      if (i % 500 == 0) {
        assertThat(hosts.get("busy")).isSameAs(busy);
      }
    }
    assertThat(hosts.size()).isLessThanOrEqualTo(2 * HostMap.GENERATION);
  }

  @Test
  void aHostThatIsDownSpendsOnlyItsOwnQuota() throws Exception {
    Retrier retrier = Retrier.builder("test").backoff(Duration.ZERO, 1).build();
    FakeClient client = new FakeClient(ClientPolicy.defaults().retrier(retrier));
    int attempts = 0;
    for (int i = 0; i < 200; i++) {
      attempts += attemptsAt(client, i % 2 == 0 ? "down" : "DOWN");
    }
    assertThat(attempts).isLessThanOrEqualTo(200 + 100 + 200 / 5);
    assertThat(attemptsAt(client, "other")).isEqualTo(4);
  }

  private static int attemptsAt(FakeClient client, String host) throws Exception {
    AtomicInteger attempts = new AtomicInteger();
    client
        .newCall(Deadline.none(), "GET", host, -1, name -> Optional.empty(), true)
        .execute(
            attempt -> {
              attempts.incrementAndGet();
              return new FakeClient.Response(503);
            });
    return attempts.get();
  }
}
