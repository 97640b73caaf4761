package dev.patience.jdbc;

import static dev.patience.jdbc.Fixture.SLACK;
import static dev.patience.jdbc.Fixture.execute;
import static dev.patience.jdbc.Fixture.millis;
import static dev.patience.jdbc.Fixture.selectOne;
import static dev.patience.jdbc.Fixture.since;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.patience.CallRules;
import dev.patience.Deadline;
import dev.patience.GaveUp;
import dev.patience.Retrier;
import dev.patience.rig.Postgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ConnectorTest {
  @Test
  void impatientCallersPileUpFewThreadsAndDoNotBlockRecovery() throws SQLException {
    try (Fixture rig = new Fixture(Server.POSTGRES)) {
      DeadlineDataSource db = rig.wrap(Pool.NONE);
      rig.proxy.silent();

      int most = 0;
      for (int i = 0; i < 400; i++) {
        assertThatThrownBy(() -> db.getConnection(millis(3))).isInstanceOf(SQLException.class);
        most = Math.max(most, rig.proxy.openConnections());
      }
      rig.proxy.heal();

      assertThat(most).isLessThan(100);
      assertThat(selectOne(db, 5000)).isLessThan(SLACK.plusSeconds(1));
      await().until(() -> rig.threadsInDriver().isEmpty());
    }
  }

  @Test
  void theThrottleLetsOneAttemptThroughNowAndThenUntilOneSucceeds() {
    DialThrottle throttle = new DialThrottle();
    for (int i = 0; i < 64; i++) {
      assertThat(throttle.admits(0)).isTrue();
      throttle.countUntilDone(new CompletableFuture<>());
    }

    assertThat(throttle.admits(ofMillis(249).toNanos())).isFalse();
    assertThat(throttle.admits(ofMillis(250).toNanos())).isTrue();
    assertThat(throttle.admits(ofMillis(251).toNanos())).isFalse();
    throttle.reset();
    assertThat(throttle.admits(ofMillis(251).toNanos())).isTrue();
  }

  @Test
  void afterTooManyConnectionsAttemptsGoInTurn() {
    AtomicInteger attempts = new AtomicInteger();
    CompletableFuture<Void> answer = new CompletableFuture<>();
    Connector.Dialer crowded =
        millis -> {
          if (attempts.incrementAndGet() == 2) {
            answer.join();
          }
          throw new SQLException("too many clients", "53300");
        };
    Retrier retrier = Retrier.builder("t").backoff(ofMillis(500), 1).overlap().build();

    CompletableFuture<Connection> connecting =
        new Connector("t", CallRules.defaults())
            .connect(retrier, Deadline.none(), crowded, Connector::discard);

    await().during(ofMillis(1200)).until(() -> attempts.get() == 2);
    answer.complete(null);
    assertThatThrownBy(connecting::join).hasMessageContaining("too many clients");
    assertThat(attempts).hasValue(4);
  }

  @Test
  void aUserAtItsConnectionLimitGetsInOnceAConnectionIsFreed() throws Exception {
    try (Fixture rig = new Fixture(Server.POSTGRES);
        Connection admin = rig.database.connect()) {
      execute(admin, "create user limited password 'p' connection limit 1");
      DeadlineDataSource db = rig.wrap(Pool.NONE);
      Connection first = db.getConnection("limited", "p");
      int before = rig.proxy.connections().size();
      CompletableFuture.runAsync(
          () -> {
            await().until(() -> rig.proxy.connections().size() > before + 1);
            Connector.discard(first);
          });

      try (Connection second = db.getConnection("limited", "p")) {
        assertThat(Fixture.query(second, "select current_user")).isEqualTo("limited");
      }
    }
  }

  @Test
  void aRestartOfTheServerIsSurvived() throws SQLException {
    WarmUp.once(Server.POSTGRES);
    try (Postgres server = Postgres.create();
        DeadlineDataSource db =
            DeadlineDataSource.wrap(
                Pool.HIKARI.create(
                    Server.POSTGRES,
                    server.url(server.port()),
                    server.user(),
                    server.password()))) {
      server.stop();
      long start = System.nanoTime();
      CompletableFuture<Void> started = CompletableFuture.runAsync(server::start);

      selectOne(db, 14_000);

      started.join();
      assertThat(since(start)).isLessThan(ofSeconds(14));
    }
  }

  @Test
  void theUsersOwnRetrierDecidesTheAttempts() throws SQLException {
    try (Fixture rig = new Fixture(Server.POSTGRES)) {
      Retrier own = Retrier.builder("own").maxAttempts(6).backoff(ofMillis(1), 1).build();
      DeadlineDataSource db = rig.wrap(rig.bare(Pool.NONE), builder -> builder.retrier(own));
      rig.proxy.reset();

      GaveUp gaveUp = GaveUp.find(catchThrowable(db::getConnection)).orElseThrow();

      assertThat(gaveUp.reason()).isEqualTo(GaveUp.Reason.ATTEMPTS_EXHAUSTED);
      assertThat(gaveUp).hasMessageContaining("PSQLException 08001");
      assertThat(rig.proxy.connections()).hasSize(6);
    }
  }

  @Test
  void nonsenseSettingsAreRefusedByName() {
    DeadlineDataSource.Builder builder =
        DeadlineDataSource.builder(Server.H2.driversOwn("jdbc:h2:mem:", "", ""));

    assertThatThrownBy(() -> builder.limit(ofSeconds(0))).hasMessageContaining("limit");
    assertThatThrownBy(() -> builder.name(" ")).hasMessageContaining("name");
  }

  @Test
  void theFailureOfAnAttemptThatWasOvertakenIsNotTheLastFailure() throws InterruptedException {
    DialLog log = new DialLog();
    DialLog.Entry silent = log.start();
    Thread.sleep(1);

    log.start().connected();
    silent.failed(new SQLException());

    assertThat(log.lastFailure()).isNull();
  }
}
