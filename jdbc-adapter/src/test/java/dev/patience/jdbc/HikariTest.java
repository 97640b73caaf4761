package dev.patience.jdbc;

import static dev.patience.jdbc.Fixture.SLACK;
import static dev.patience.jdbc.Fixture.assertEndedAt;
import static dev.patience.jdbc.Fixture.millis;
import static dev.patience.jdbc.Fixture.query;
import static dev.patience.jdbc.Fixture.selectOne;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.metrics.IMetricsTracker;
import dev.patience.GaveUp;
import dev.patience.jdbc.hikari.DeadlineHikari;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransientConnectionException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.PGConnection;
import org.postgresql.ds.PGSimpleDataSource;
import org.postgresql.util.PSQLException;

@Tag("hikari")
class HikariTest {
  @ParameterizedTest
  @CsvSource({"POSTGRES,", "POSTGRES,select 1", "H2,"})
  void oneSilentlyDeadIdleConnectionCondemnsTheOtherNine(Server server, String testQuery)
      throws Exception {
    try (Fixture rig = new Fixture(server)) {
      HikariDataSource pool = rig.hikari(settings -> settings.setMinimumIdle(10));
      pool.setConnectionTestQuery(testQuery);
      DeadlineDataSource db = rig.wrap(pool);
      selectOne(db, 5000);
      await().atMost(ofSeconds(60)).until(() -> idle(pool) == 10);
      Thread.sleep(600); // Hikari trusts a connection for 500 ms.
      rig.proxy.killLinks();

      assertThat(selectOne(db, 3000)).isLessThan(SLACK.plusSeconds(1));
    }
  }

  @Test
  void aPoolThatIsClosedWhileItStartsIsShutDown() throws Exception {
    try (Fixture rig = new Fixture(Server.POSTGRES)) {
      CountDownLatch shutDown = new CountDownLatch(1);
      HikariDataSource pool = rig.hikari(settings -> {});
      // Hikari asks for its tracker while it makes the pool, and closes it with the pool.
      pool.setMetricsTrackerFactory(
          (name, stats) -> {
            pool.close();
            return new IMetricsTracker() {
              @Override
              public void close() {
                shutDown.countDown();
              }
            };
          });
      DeadlineDataSource db = rig.wrap(pool);

      assertThatThrownBy(() -> selectOne(db, 5000)).hasMessageContaining("has been closed");

      await().until(() -> shutDown.getCount() == 0);
    }
  }

  @Test
  void aPoolWhoseFirstConnectionDiesWhileItIsSetUpRecovers() throws SQLException {
    AtomicBoolean first = new AtomicBoolean(true);
    PGSimpleDataSource dying =
        new PGSimpleDataSource() {
          @Override
          public Connection getConnection(String user, String password) throws SQLException {
            Connection real = super.getConnection(user, password);
            InvocationHandler handler =
                (proxy, method, arguments) -> {
                  if (method.getName().equals("isValid") && first.getAndSet(false)) {
                    real.close(); // As the driver does when Hikari's first ping times out.
                  }
                  try {
                    return method.invoke(real, arguments);
                  } catch (InvocationTargetException failed) {
                    throw failed.getCause();
                  }
                };
            return (Connection)
                Proxy.newProxyInstance(
                    getClass().getClassLoader(), new Class<?>[] {Connection.class}, handler);
          }
        };
    try (Fixture rig = new Fixture(Server.POSTGRES)) {
      dying.setUrl(rig.url());

      selectOne(rig.wrap(rig.hikari(pool -> pool.setDataSource(dying))), 10_000);

      assertThat(first).isFalse();
    }
  }

  @Test
  void aTinyDeadlineDoesNotCondemnAHealthyConnectionThatAnswersWithinTheGrace() throws Exception {
    try (Fixture rig = new Fixture(Server.POSTGRES)) {
      DeadlineDataSource db = rig.wrap(rig.hikari(settings -> settings.setMaximumPoolSize(1)));
      String before = backend(db);
      Thread.sleep(600);
      rig.proxy.lag(ofMillis(40));

      db.getConnection(millis(30)).close();

      assertThat(backend(db)).isEqualTo(before);
    }
  }

  @Test
  void callersWhoStartThePoolTogetherEachLeaveAtTheirOwnDeadline() throws Exception {
    ExecutorService callers = Executors.newCachedThreadPool();
    try (Fixture rig = new Fixture(Server.POSTGRES)) {
      DeadlineDataSource db = rig.wrap(Pool.HIKARI);
      rig.proxy.silent();
      Callable<Throwable> caller = () -> catchThrowable(() -> selectOne(db, 1000));

      long start = System.nanoTime();
      for (Future<Throwable> failure : callers.invokeAll(List.of(caller, caller, caller, caller))) {
        assertThat(failure.get()).isInstanceOf(SQLTimeoutException.class);
      }
      assertEndedAt(start, 1000);
    } finally {
      callers.shutdown();
    }
  }

  @Test
  void aBusyPoolKeepsItsOwnTimeoutPastTheLimitAndADeadlineShortensIt() throws SQLException {
    try (Fixture rig = new Fixture(Server.H2)) {
      HikariDataSource pool = rig.hikari(settings -> settings.setMaximumPoolSize(1));
      pool.setConnectionTimeout(3000);
      DeadlineDataSource db = rig.wrap(pool, builder -> builder.limit(ofSeconds(2)));

      try (Connection only = db.getConnection()) {
        long start = System.nanoTime();
        assertThatThrownBy(() -> db.getConnection(millis(100)))
            .isInstanceOf(SQLTimeoutException.class)
            .hasMessageContaining("1 of 1 were open, and 1 in use");
        assertEndedAt(start, 100);
        start = System.nanoTime();
        assertThatThrownBy(db::getConnection).isInstanceOf(SQLTransientConnectionException.class);
        assertEndedAt(start, 3000);
      }
    }
  }

  @Test
  void aWaiterLeavesAtThePoolsTimeoutWithTheConnectorsLastFailure() throws SQLException {
    try (Fixture rig = new Fixture(Server.POSTGRES)) {
      DeadlineDataSource db = rig.wrap(rig.hikari(pool -> pool.setConnectionTimeout(1000)));
      rig.proxy.reset();

      Throwable failure = catchThrowable(db::getConnection);

      assertThat(failure)
          .isInstanceOf(SQLTransientConnectionException.class)
          .hasMessageContaining("PSQLException 08001")
          .hasCauseInstanceOf(PSQLException.class);
      assertThat(GaveUp.find(failure).orElseThrow().spentRetries()).isTrue();
    }
  }

  @Test
  void impatientCallersStillWarmAPoolWhoseHandshakesAreSlow() throws SQLException {
    try (Fixture rig = new Fixture(Server.POSTGRES)) {
      DeadlineDataSource db = rig.wrap(Pool.HIKARI);
      rig.proxy.slowHandshake(ofSeconds(1));

      await().ignoreExceptions().untilAsserted(() -> db.getConnection(millis(30)).close());
      assertThat(rig.proxy.connections()).hasSizeLessThan(20);
    }
  }

  @Test
  void aPoolBelowItsMinimumRefillsByItselfAfterAnOutage() throws SQLException {
    try (Fixture rig = new Fixture(Server.POSTGRES)) {
      HikariDataSource pool = rig.hikari(settings -> settings.setMinimumIdle(2));
      DeadlineDataSource db = rig.wrap(pool, builder -> builder.limit(ofSeconds(2)));
      rig.proxy.silent();
      assertThatThrownBy(() -> selectOne(db, 500)).isInstanceOf(SQLTimeoutException.class);

      rig.proxy.heal();

      await().atMost(ofSeconds(20)).until(() -> idle(pool) >= 2);
    }
  }

  @Test
  void aWaiterThatGivesUpNamesTheStateOfTheLastFailureToConnect() throws SQLException {
    try (Fixture rig = new Fixture(Server.POSTGRES)) {
      DeadlineDataSource db = rig.wrap(rig.hikari(settings -> {}));
      rig.proxy.reset();

      Throwable failure = catchThrowable(() -> selectOne(db, 3000));

      assertThat(GaveUp.find(failure).orElseThrow()).hasMessageContaining("out of time 08001");
    }
  }

  @Test
  void aRotatedPasswordIsUsedAndARefusedOneDoesNotFailWaitersOfAWorkingPool() throws Exception {
    try (Fixture rig = new Fixture(Server.POSTGRES)) {
      HikariDataSource pool = rig.hikari(settings -> settings.setPassword("stale"));
      DeadlineDataSource db = rig.wrap(pool);
      assertThatThrownBy(db::getConnection).hasMessageContaining("28P01");

      pool.getHikariConfigMXBean().setPassword(rig.database.password());
      await().ignoreExceptions().untilAsserted(() -> selectOne(db, 3000));
      pool.getHikariConfigMXBean().setPassword("stale again");

      assertThatThrownBy(
              () -> {
                for (int i = 0; i < pool.getMaximumPoolSize(); i++) {
                  db.getConnection(millis(1500)); // Closing the pool takes these back.
                }
              })
          .isInstanceOf(SQLTimeoutException.class)
          .hasMessageContaining("28P01");
    }
  }

  @Test
  void theUsersSettingsKeepTheirMeaning() throws SQLException {
    try (Fixture rig = new Fixture(Server.POSTGRES)) {
      HikariConfig config = new HikariConfig();
      config.setPoolName("orders");
      config.setJdbcUrl(rig.url() + "?socketTimeout=70&ApplicationName=shop");
      config.setUsername(rig.database.user());
      config.setPassword(rig.database.password());
      config.addDataSourceProperty("options", "-c work_mem=7MB");
      config.setConnectionInitSql("set lock_timeout = '9s'");
      config.setAutoCommit(false);

      try (DeadlineDataSource db = DeadlineHikari.create(config);
          Connection connection = db.getConnection()) {
        assertThat(connection.getNetworkTimeout()).isEqualTo(70_000);
        assertThat(connection.getAutoCommit()).isFalse();
        assertThat(query(connection, "show application_name")).isEqualTo("shop");
        assertThat(query(connection, "show work_mem")).isEqualTo("7MB");
        assertThat(query(connection, "show lock_timeout")).isEqualTo("9s");
        assertThat(connection.unwrap(PGConnection.class).getBackendPID()).isPositive();
        assertThat(db.unwrap(HikariDataSource.class).getPoolName()).isEqualTo("orders");
        assertThatThrownBy(() -> db.getConnection(millis(0))).hasMessageStartingWith("orders");
      }
      assertThat(config.getDataSource()).isNull();
    }
  }

  @Test
  void aDriversDataSourceUnderThePoolIsBoundedAndLeftUnchanged() throws SQLException {
    try (Fixture rig = new Fixture(Server.POSTGRES)) {
      PGSimpleDataSource own = (PGSimpleDataSource) rig.bare(Pool.NONE);
      String before = own.getUrl();
      HikariDataSource pool = new HikariDataSource();
      pool.setDataSource(own);
      DeadlineDataSource db = rig.wrap(pool, builder -> builder.limit(ofSeconds(3)));
      rig.proxy.silent(ofMillis(150));

      selectOne(db, 3000);

      await().until(() -> !rig.proxy.connections().get(0).isOpen());
      assertThat(own.getUrl()).isEqualTo(before);
      assertThat(db.unwrap(PGSimpleDataSource.class)).isSameAs(own);
    }
  }

  @Test
  void aDataSourceClassNameIsHonoured() throws SQLException {
    try (Fixture rig = new Fixture(Server.POSTGRES)) {
      HikariDataSource pool = rig.hikari(settings -> settings.setJdbcUrl(null));
      pool.setDataSourceClassName(PGSimpleDataSource.class.getName());
      pool.addDataSourceProperty("url", rig.url());
      rig.proxy.silent(ofMillis(150));

      assertThat(selectOne(rig.wrap(pool), 3000)).isLessThan(SLACK.plusMillis(500));
    }
  }

  @Test
  void theLoginTimeoutOfTheJvmIsLeftAlone() throws SQLException {
    try (Fixture rig = new Fixture(Server.H2)) {
      selectOne(rig.wrap(rig.hikari(pool -> pool.setConnectionTimeout(77_000))), 5000);

      assertThat(DriverManager.getLoginTimeout()).isNotEqualTo(77);
    }
  }

  @Test
  void aPoolWithNoUrlFailsAtOnceAndSaysSo() throws SQLException {
    try (DeadlineDataSource db = DeadlineDataSource.wrap(new HikariDataSource())) {
      assertThatThrownBy(db::getConnection).cause().hasMessageContaining("jdbcUrl");
    }
    assertThatThrownBy(() -> DeadlineHikari.create(new HikariConfig()))
        .hasMessageContaining("jdbcUrl");
  }

  @Test
  void aSuspendedPoolHoldsNoCallerPastItsDeadline() throws SQLException {
    try (Fixture rig = new Fixture(Server.H2)) {
      HikariDataSource pool = rig.hikari(settings -> settings.setAllowPoolSuspension(true));
      DeadlineDataSource db = rig.wrap(pool);
      selectOne(db, 5000);
      pool.getHikariPoolMXBean().suspendPool();

      assertThatThrownBy(() -> selectOne(db, 100)).isInstanceOf(SQLTimeoutException.class);

      pool.getHikariPoolMXBean().resumePool();
      selectOne(db, 5000);
    }
  }

  @Test
  void wrappingTwiceChangesNothing() throws SQLException {
    try (Fixture rig = new Fixture(Server.H2)) {
      HikariDataSource pool = rig.hikari(settings -> {});
      DeadlineDataSource first = rig.wrap(pool);
      DataSource underPool = pool.getDataSource();
      selectOne(first, 5000);

      assertThat(DeadlineDataSource.wrap(first)).isSameAs(first);
      selectOne(DeadlineDataSource.wrap(pool), 5000);
      assertThat(pool.getDataSource()).isSameAs(underPool);
    }
  }

  @Test
  void closingDuringAnOutageIsPromptAndReleasesTheWaiters() throws Exception {
    ExecutorService callers = Executors.newCachedThreadPool();
    try (Fixture rig = new Fixture(Server.POSTGRES)) {
      HikariDataSource pool = rig.hikari(settings -> {});
      DeadlineDataSource db = rig.wrap(pool);
      rig.proxy.silent();
      Future<Throwable> waiter = callers.submit(() -> catchThrowable(db::getConnection));
      await().until(() -> rig.proxy.connections().size() > 1);

      long start = System.nanoTime();
      db.close();

      assertThat(waiter.get()).isInstanceOf(SQLException.class);
      assertEndedAt(start, 0);
      assertThat(pool.isClosed()).isTrue();
      assertThatThrownBy(db::getConnection).hasMessageContaining("closed");
    } finally {
      callers.shutdown();
    }
  }

  @Test
  void aSlowAnswerToAPingCondemnsNothing() throws Exception {
    try (Fixture rig = new Fixture(Server.POSTGRES)) {
      DeadlineDataSource db =
          rig.wrap(
              rig.hikari(
                  pool -> {
                    pool.setMaximumPoolSize(1);
                    pool.setValidationTimeout(5000);
                  }));
      String before = backend(db);
      Thread.sleep(600);
      rig.proxy.lag(ofMillis(4550));

      db.getConnection().close();

      rig.proxy.lag(ofMillis(0));
      assertThat(backend(db)).isEqualTo(before);
    }
  }

  @Test
  void aUrlWithNoDriverFailsAtOnce() throws SQLException {
    try (Fixture rig = new Fixture(Server.H2)) {
      DeadlineDataSource db = rig.wrap(rig.hikari(pool -> pool.setJdbcUrl("jdbc:nope://x")));

      assertThatThrownBy(db::getConnection)
          .isInstanceOf(SQLNonTransientConnectionException.class)
          .hasRootCauseMessage("No suitable driver");
    }
  }

  @Test
  void codeThatKeptThePoolStillLearnsOfAWrongPassword() throws SQLException {
    try (Fixture rig = new Fixture(Server.POSTGRES)) {
      HikariDataSource pool = rig.hikari(settings -> settings.setPassword("wrong"));
      pool.setConnectionTimeout(2500);
      rig.wrap(pool);

      assertThatThrownBy(pool::getConnection).hasCauseInstanceOf(PSQLException.class);
    }
  }

  private static int idle(HikariDataSource pool) {
    return pool.getHikariPoolMXBean().getIdleConnections();
  }

  private static String backend(DeadlineDataSource db) throws SQLException {
    try (Connection connection = db.getConnection()) {
      return query(connection, "select pg_backend_pid()");
    }
  }
}
