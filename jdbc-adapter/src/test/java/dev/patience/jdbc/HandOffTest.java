package dev.patience.jdbc;

import static dev.patience.jdbc.Fixture.SLACK;
import static dev.patience.jdbc.Fixture.assertEndedAt;
import static dev.patience.jdbc.Fixture.selectOne;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.patience.Deadline;
import dev.patience.GaveUp;
import dev.patience.rig.Threads;
import java.net.Socket;
import java.net.SocketException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLTimeoutException;
import java.sql.Wrapper;
import java.util.Properties;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;
import org.apache.commons.dbcp2.DelegatingConnection;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/** The pools that make their own connections, and what cannot be cured in them. */
class HandOffTest {
  private Fixture rig;

  @BeforeEach
  void start() throws SQLException {
    rig = new Fixture(Server.POSTGRES);
  }

  @AfterEach
  void stop() throws SQLException {
    if (rig != null) {
      rig.close();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"HIKARI_STARTED", "DBCP2", "TOMCAT"})
  void aSilentServerCostsTheCallerItsDeadlineOrTheLimitButKeepsTheSocket(Pool pool) {
    DeadlineDataSource db = rig.wrap(rig.bare(pool), builder -> builder.limit(ofSeconds(1)));
    rig.proxy.silent();

    long start = System.nanoTime();
    assertThatThrownBy(() -> selectOne(db, 500))
        .isInstanceOf(SQLTimeoutException.class)
        .hasMessageContaining("set by the test");
    assertEndedAt(start, 500);

    start = System.nanoTime();
    assertThatThrownBy(db::getConnection)
        .isInstanceOf(SQLTimeoutException.class)
        .hasMessageContaining("set by the connect limit of " + rig.name)
        .matches(failure -> GaveUp.find(failure).isPresent());
    assertEndedAt(start, 1000);
    assertThat(rig.proxy.openConnections()).isPositive();
  }

  @ParameterizedTest
  @EnumSource
  void unwrapSucceedsExactlyWhereIsWrapperForSaysSo(Pool pool) throws SQLException {
    DataSource bare = rig.bare(pool);
    DeadlineDataSource db = rig.wrap(bare);
    try (Connection connection = db.getConnection()) {
      assertUnwrapsTo(db, DataSource.class, DeadlineDataSource.class, bare.getClass());
      assertUnwrapsTo(connection, Connection.class, PGConnection.class);
    }
  }

  private static void assertUnwrapsTo(Wrapper wrapper, Class<?>... types) throws SQLException {
    for (Class<?> type : types) {
      assertThat(wrapper.isWrapperFor(type)).isTrue();
      assertThat((Object) wrapper.unwrap(type)).isInstanceOf(type);
    }
    assertThat(wrapper.isWrapperFor(Runnable.class)).isFalse();
    assertThatThrownBy(() -> wrapper.unwrap(Runnable.class)).isInstanceOf(SQLException.class);
  }

  @ParameterizedTest
  @EnumSource(names = {"HIKARI_STARTED", "DBCP2", "TOMCAT"})
  void aShortRunOfResetsIsSurvived(Pool pool) throws SQLException {
    rig.proxy.reset(ofMillis(150));

    selectOne(rig.wrap(pool), 6000);

    assertThat(rig.proxy.connections()).hasSizeGreaterThan(1);
  }

  @ParameterizedTest
  @EnumSource(names = {"DBCP2", "TOMCAT"})
  void aSilentHandshakeIsOvertakenOnceThePoolHasStarted(Pool pool) throws SQLException {
    DeadlineDataSource db = rig.wrap(pool);
    try (Connection held = db.getConnection()) {
      rig.proxy.silent(ofMillis(150));

      assertThat(selectOne(db, 5000)).isLessThan(SLACK.plusMillis(500));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"HIKARI_STARTED", "DBCP2", "TOMCAT"})
  void aSilentFirstHandshakeBlocksThePoolUntilItsSocketCloses(Pool pool) throws SQLException {
    DataSource bare = rig.bare(pool);
    if (pool == Pool.TOMCAT) {
      ((org.apache.tomcat.jdbc.pool.DataSource) bare).setInitialSize(1);
    }
    DeadlineDataSource db = rig.wrap(bare);
    rig.proxy.silent(ofMillis(150));

    assertThatThrownBy(() -> selectOne(db, 1500)).isInstanceOf(SQLTimeoutException.class);
    assertThat(rig.proxy.connections()).hasSize(1);

    rig.proxy.resetLinks();
    selectOne(db, 10_000);
  }

  @ParameterizedTest
  @EnumSource(names = {"HIKARI_STARTED", "DBCP2", "TOMCAT"})
  void aLateConnectionGoesBackToThePool(Pool pool) throws SQLException {
    DataSource bare = rig.bare(pool, 1);
    DeadlineDataSource db = rig.wrap(bare);
    rig.proxy.hold();
    assertThatThrownBy(() -> selectOne(db, 600)).isInstanceOf(SQLTimeoutException.class);

    rig.proxy.heal();

    await().until(() -> borrowers() == 0 && pool.active(bare) == 0);
    selectOne(db, 5000);
  }

  @ParameterizedTest
  @EnumSource(names = {"HIKARI_STARTED", "DBCP2", "TOMCAT"})
  void noAbandonedBorrowerStaysInAFullPoolsQueue(Pool pool) throws SQLException {
    DataSource bare = rig.bare(pool, 1);
    DeadlineDataSource db = rig.wrap(bare, builder -> builder.limit(ofMillis(400)));
    try (Connection held = bare.getConnection()) {
      assertThatThrownBy(() -> selectOne(db, 700)).hasMessageContaining("set by the test");
      await().until(() -> borrowers() == 0);
    }
    assertThat(pool.active(bare)).isZero();
  }

  @ParameterizedTest
  @EnumSource(names = {"HIKARI_STARTED", "DBCP2", "TOMCAT"})
  void aFullPoolKeepsItsOwnTimeoutPastTheLimitAndIsAskedOnce(Pool pool) throws SQLException {
    DataSource bare = withTimeout(pool, rig.database.password(), 2000);
    DeadlineDataSource db = rig.wrap(bare, builder -> builder.limit(ofMillis(400)));
    try (Connection held = bare.getConnection()) {
      long start = System.nanoTime();
      assertThatThrownBy(db::getConnection)
          .isInstanceOf(SQLException.class)
          .isNotInstanceOf(SQLTimeoutException.class)
          .matches(failure -> GaveUp.find(failure).orElseThrow().attempts() == 1);
      assertEndedAt(start, 1950);
    }
    assertThat(pool.active(bare)).isZero();
  }

  @ParameterizedTest
  @EnumSource(names = {"DBCP2", "TOMCAT"})
  void aWrongPasswordIsNotRetried(Pool pool) {
    DeadlineDataSource db =
        rig.wrap(pool.create(rig.server, rig.url(), rig.database.user(), "wrong"));

    assertThatThrownBy(db::getConnection)
        .hasStackTraceContaining("password authentication failed")
        .matches(
            failure -> GaveUp.find(failure).orElseThrow().reason() == GaveUp.Reason.NOT_RETRYABLE);
  }

  @Test
  void aStartedHikariPoolHidesAWrongPasswordUntilItsOwnTimeout() {
    DataSource bare = withTimeout(Pool.HIKARI_STARTED, "wrong", 2000);

    long start = System.nanoTime();
    assertThatThrownBy(rig.wrap(bare)::getConnection)
        .hasStackTraceContaining("password authentication failed");
    assertEndedAt(start, 1950);
  }

  @ParameterizedTest
  @EnumSource(names = {"HIKARI_STARTED", "DBCP2"})
  void aStalledValidationDoesNotHoldTheCaller(Pool pool) throws Exception {
    DeadlineDataSource db = rig.wrap(rig.bare(pool, 1));
    selectOne(db, 10_000);
    rig.proxy.killLinks();
    Thread.sleep(600); // Hikari trusts a connection for 500 ms.

    long start = System.nanoTime();
    assertThatThrownBy(() -> db.getConnection(Fixture.millis(500)))
        .isInstanceOf(SQLTimeoutException.class);
    assertEndedAt(start, 500);
  }

  @ParameterizedTest
  @CsvSource({"POSTGRES,", "POSTGRES, select 1", "MARIADB,", "MYSQL,", "H2,"})
  void aStalledValidationCostsDbcp2NoPlace(Server server, String query) throws Exception {
    try (Fixture outage = new Fixture(server)) {
      BasicDataSource pool = (BasicDataSource) outage.bare(Pool.DBCP2, 1);
      pool.setValidationQuery(query);
      DeadlineDataSource db = outage.wrap(pool);
      selectOne(db, 30_000);
      outage.proxy.killLinks();

      selectOne(db, 14_000);

      assertThat(pool.getNumActive()).isZero();
      assertThat(pool.getNumIdle()).isOne();
    }
  }

  @Test
  void dbcp2StillValidatesADriverThatCannotUnwrap() throws SQLException {
    try (BasicDataSource pool = new BasicDataSource()) {
      pool.setUrl("jdbc:h2:mem:");
      pool.setDriver(
          new org.h2.Driver() {
            @Override
            public Connection connect(String url, Properties settings) throws SQLException {
              return new DelegatingConnection<>(super.connect(url, settings)) {
                @Override
                public boolean isWrapperFor(Class<?> type) throws SQLException {
                  throw new SQLFeatureNotSupportedException();
                }
              };
            }
          });
      DeadlineDataSource db = DeadlineDataSource.wrap(pool);
      db.getConnection().close();

      try (Connection second = db.getConnection()) {
        assertThat(Fixture.query(second, "select 1")).isEqualTo("1");
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"HIKARI", "DBCP2"})
  void closingAnIdleConnectionThatWasResetClosesItsSocket(Pool pool) throws Exception {
    DeadlineDataSource db = rig.wrap(rig.bare(pool, 1));
    selectOne(db, 30_000);
    Socket socket;
    try (Connection connection = db.getConnection()) {
      socket = Brake.of(connection).sockets().get(0);
    }
    rig.proxy.resetLinks();
    assertThatThrownBy(() -> socket.getInputStream().read()).isInstanceOf(SocketException.class);

    db.close();

    await().until(socket::isClosed);
  }

  @Test
  void anUnknownDataSourceThatOptsInHasItsSilentHandshakeOvertaken() throws SQLException {
    DataSource unknown = UnknownDataSourceTest.unknown(rig.bare(Pool.NONE)::getConnection);
    DeadlineDataSource db = rig.wrap(unknown, DeadlineDataSource.Builder::handOff);
    rig.proxy.silent(ofMillis(150));

    assertThat(selectOne(db, 5000)).isLessThan(SLACK.plusMillis(500));
  }

  @Test
  void tomcatsFirstHandshakeIsOvertakenIfItStartsEmpty() throws SQLException {
    rig.proxy.silent(ofMillis(150));

    assertThat(selectOne(rig.wrap(Pool.TOMCAT), 5000)).isLessThan(SLACK.plusMillis(500));
  }

  @Test
  void aLaterSilentHandshakeBlocksAStartedHikariPoolToo() throws SQLException {
    DeadlineDataSource db = rig.wrap(Pool.HIKARI_STARTED);
    try (Connection held = db.getConnection()) {
      rig.proxy.silent(ofMillis(150));

      assertThatThrownBy(() -> selectOne(db, 1500)).isInstanceOf(SQLTimeoutException.class);
    }
  }

  private long borrowers() {
    return Threads.runningIn(HandOffSource.class.getName()).stream()
        .filter(thread -> thread.getName().startsWith("patience-" + rig.name + "-"))
        .count();
  }

  /** Returns a pool of one connection. Hikari is slow to notice a timeout set after its start. */
  private DataSource withTimeout(Pool kind, String password, int millis) {
    if (kind == Pool.HIKARI_STARTED) {
      HikariDataSource config = rig.hikari(settings -> settings.setPassword(password));
      config.setMaximumPoolSize(1);
      config.setConnectionTimeout(millis);
      config.setInitializationFailTimeout(-1);
      return new HikariDataSource(config);
    }
    DataSource pool = kind.create(rig.server, rig.url(), rig.database.user(), password, 1);
    if (pool instanceof BasicDataSource) {
      ((BasicDataSource) pool).setMaxWaitMillis(millis);
    } else {
      ((org.apache.tomcat.jdbc.pool.DataSource) pool).setMaxWait(millis);
    }
    return pool;
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void givingDbcp2ADeadConnectionDoesNotWaitForItsReplacement(boolean silently) throws Exception {
    try (Fixture outage = new Fixture(Server.POSTGRES)) {
      BasicDataSource pool = (BasicDataSource) outage.bare(Pool.DBCP2, 1);
      DeadlineDataSource db = outage.wrap(pool);
      Connection connection = db.getConnection();
      Thread waiter = new Thread(() -> catchThrowable(pool::getConnection));
      waiter.start();
      await().until(() -> waiter.getState() == Thread.State.WAITING);
      outage.proxy.silent();
      if (silently) {
        outage.proxy.killLinks();
      } else {
        outage.proxy.resetLinks();
      }

      long start = System.nanoTime();
      try (Deadline.Scope scope = Fixture.millis(300).attach();
          connection) {
        assertThat(catchThrowable(() -> Fixture.execute(connection, "select 1")))
            .isInstanceOf(SQLException.class);
        assertThat(connection.isClosed()).isTrue();
      }

      assertThat(Fixture.since(start)).isLessThan(Fixture.SLACK.plusMillis(550));
      waiter.interrupt();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"HIKARI", "DBCP2"})
  void aCallerThatClosesOnlyWhatIsOpenGivesADeadConnectionBack(Pool pool) throws SQLException {
    try (Fixture outage = new Fixture(Server.POSTGRES)) {
      DeadlineDataSource db = outage.wrap(outage.bare(pool, 1));
      Connection connection = db.getConnection(Fixture.millis(60_000));
      Fixture.execute(connection, "select 1");
      outage.proxy.resetLinks();
      assertThat(connection.isValid(5)).isFalse();

      if (!connection.isClosed()) {
        connection.close();
      }

      Fixture.selectOne(db, 10_000);
    }
  }
}
