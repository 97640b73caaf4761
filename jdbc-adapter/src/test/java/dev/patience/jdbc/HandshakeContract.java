package dev.patience.jdbc;

import static dev.patience.jdbc.Fixture.SLACK;
import static dev.patience.jdbc.Fixture.assertEndedAt;
import static dev.patience.jdbc.Fixture.execute;
import static dev.patience.jdbc.Fixture.selectOne;
import static dev.patience.jdbc.Fixture.since;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import dev.patience.DeadlineExceededException;
import dev.patience.GaveUp;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The part of getting a connection that depends on the driver. Each subclass is one pair. */
abstract class HandshakeContract {
  final Server server;
  final Pool pool;
  Fixture rig;

  HandshakeContract(Server server, Pool pool) {
    this.server = server;
    this.pool = pool;
  }

  @BeforeEach
  void start() throws SQLException {
    rig = new Fixture(server);
  }

  @AfterEach
  void stop() throws SQLException {
    if (rig != null) {
      rig.close();
    }
  }

  @Test
  void aSilentFirstConnectionIsOvertakenAndTheNextRequestWorks() throws SQLException {
    DeadlineDataSource db = rig.wrap(pool);
    rig.proxy.silent(ofMillis(150));

    assertThat(selectOne(db, 3000)).isLessThan(SLACK.plusMillis(500));
    assertThat(selectOne(db, 3000)).isLessThan(SLACK);
  }

  @Test
  void aShortRunOfResetsIsSurvived() throws SQLException {
    rig.proxy.reset(ofMillis(150));

    assertThat(selectOne(rig.wrap(pool), 3000)).isLessThan(SLACK.plusMillis(600));
  }

  @Test
  void aSilentOutageFailsAtTheDeadlineWithItsTimelineAndLeavesNothingBehind() throws SQLException {
    DeadlineDataSource db = rig.wrap(rig.bare(pool), builder -> builder.limit(ofSeconds(4)));
    rig.proxy.silent();

    long start = System.nanoTime();
    SQLException failure = catchThrowableOfType(() -> selectOne(db, 2000), SQLException.class);

    assertEndedAt(start, 2000);
    assertThat((Throwable) failure)
        .isInstanceOf(SQLTimeoutException.class)
        .hasCauseInstanceOf(DeadlineExceededException.class)
        .hasMessageContainingAll(rig.name, "the 2 s deadline set by the test", "no answer")
        .hasMessageNotContaining(rig.database.password());
    assertThat(GaveUp.find(failure).orElseThrow().reason())
        .isEqualTo(GaveUp.Reason.DEADLINE_EXCEEDED);
    await().until(() -> rig.threadsInDriver().isEmpty());
    if (server == Server.H2) {
      System.gc(); // H2 drops the socket of a handshake that timed out without closing it.
    }
    await().until(() -> rig.proxy.openConnections() == 0);
    assertThat(since(start)).isLessThan(SLACK.plusSeconds(4 + 2));
    assertThat(rig.proxy.connections())
        .hasSizeGreaterThan(1)
        .allMatch(attempt -> attempt.acceptedAt() - start < ofMillis(2500).toNanos());
  }

  @Test
  void theHandshakesBoundDoesNotCutALaterQuery() throws SQLException {
    DeadlineDataSource db = rig.wrap(rig.bare(pool), builder -> builder.limit(ofSeconds(2)));

    try (Connection connection = db.getConnection()) {
      long start = System.nanoTime();
      execute(connection, server.sleep(2.5));
      assertThat(since(start)).isGreaterThan(ofMillis(2400));
      assertThat(connection.getNetworkTimeout()).isZero();
    }
  }

  @Test
  void aWrongPasswordFailsAtOnceWithTheDriversError() {
    assertFailsAtOnce(rig.url(), "not-the-password");
  }

  @Test
  void anUnknownDatabaseFailsAtOnceWithTheDriversError() {
    assertFailsAtOnce(rig.database.url(rig.proxy.port(), "nowhere"), rig.database.password());
  }

  private void assertFailsAtOnce(String url, String password) {
    String user = rig.database.user();
    DataSource plain = server.driversOwn(url, user, password);
    SQLException expected = catchThrowableOfType(plain::getConnection, SQLException.class);
    DeadlineDataSource db = rig.wrap(pool.create(server, url, user, password));

    long start = System.nanoTime();
    SQLException failure = catchThrowableOfType(() -> selectOne(db, 14_000), SQLException.class);

    // H2 delays its answer to a wrong password, and the more so the more of them it sees.
    assertThat(since(start)).isLessThan(server == Server.H2 ? ofSeconds(10) : SLACK);
    assertThat((Throwable) failure)
        .hasMessageNotContaining(password)
        .hasCauseInstanceOf(expected.getClass());
    assertThat(failure.getSQLState()).isEqualTo(expected.getSQLState());
    assertThat(failure.getErrorCode()).isEqualTo(expected.getErrorCode());
    assertThat(Thread.currentThread().isInterrupted()).isFalse();
  }
}
