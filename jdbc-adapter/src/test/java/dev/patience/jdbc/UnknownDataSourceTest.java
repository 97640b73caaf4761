package dev.patience.jdbc;

import static dev.patience.jdbc.Fixture.assertEndedAt;
import static dev.patience.jdbc.Fixture.query;
import static dev.patience.jdbc.Fixture.selectOne;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.patience.Deadline;
import dev.patience.TestClock;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransientConnectionException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

class UnknownDataSourceTest {
  @Test
  void aRouterSeesTheCallersTenantOnEveryAttempt() throws SQLException {
    try (Fixture postgres = new Fixture(Server.POSTGRES);
        Fixture h2 = new Fixture(Server.H2)) {
      ThreadLocal<String> tenant = new ThreadLocal<>();
      Map<String, DataSource> targets =
          Map.of("a", postgres.bare(Pool.NONE), "b", h2.bare(Pool.NONE));
      DeadlineDataSource db = h2.wrap(unknown(() -> targets.get(tenant.get()).getConnection()));
      postgres.proxy.reset(ofMillis(150));

      tenant.set("a");
      try (Connection connection = db.getConnection()) {
        assertThat(query(connection, "select version()")).startsWith("PostgreSQL");
      }
      tenant.set("b");
      try (Connection connection = db.getConnection()) {
        assertThat(query(connection, "select h2version()")).startsWith("2.");
      }
      assertThat(postgres.proxy.connections()).hasSizeGreaterThan(1);
    }
  }

  @Test
  void aRouterOverWrappedTargetsIsBoundedEvenInASilentHandshake() throws SQLException {
    try (Fixture rig = new Fixture(Server.POSTGRES)) {
      DeadlineDataSource target = rig.wrap(Pool.NONE);
      DeadlineDataSource db = rig.wrap(unknown(target::getConnection));
      rig.proxy.silent();

      long start = System.nanoTime();
      assertThatThrownBy(() -> selectOne(db, 500)).isInstanceOf(SQLTimeoutException.class);

      assertEndedAt(start, 500);
      assertThat(Thread.currentThread().isInterrupted()).isFalse();
    }
  }

  @Test
  void aWaitIsInterruptedAtTheDeadlineAndNotAtTheLimit() {
    DataSource busy =
        unknown(
            () -> {
              try {
                new CountDownLatch(1).await();
              } catch (InterruptedException interrupt) {
                Thread.currentThread().interrupt();
              }
              throw new SQLException("interrupted");
            });
    DeadlineDataSource db = DeadlineDataSource.builder(busy).limit(ofMillis(300)).build();

    long start = System.nanoTime();
    assertThatThrownBy(() -> selectOne(db, 900)).isInstanceOf(SQLTimeoutException.class);

    assertEndedAt(start, 900);
    assertThat(Thread.currentThread().isInterrupted()).isFalse();
  }

  @Test
  void noRetryStartsPastTheLimit() {
    try (TestClock clock = TestClock.attach()) {
      List<Long> starts = new ArrayList<>();
      SQLException refused = new SQLException("refused", "08001");
      DataSource slow =
          unknown(
              () -> {
                starts.add(clock.elapsed().toSeconds());
                assertThat(Deadline.current().isBounded()).isFalse();
                clock.advance(ofSeconds(6));
                throw refused;
              });

      assertThatThrownBy(DeadlineDataSource.wrap(slow)::getConnection).hasRootCause(refused);

      assertThat(starts).hasSize(3).allMatch(second -> second < 15);
    }
  }

  @Test
  void theTimeoutOfABusyPoolIsNotRetried() {
    AtomicInteger attempts = new AtomicInteger();
    SQLException busy = new SQLTransientConnectionException("Connection is not available");
    DataSource pool =
        unknown(
            () -> {
              attempts.incrementAndGet();
              throw busy;
            });

    assertThatThrownBy(DeadlineDataSource.wrap(pool)::getConnection).isSameAs(busy);
    assertThat(attempts).hasValue(1);
  }

  static DataSource unknown(Callable<Connection> connect) {
    return (DataSource)
        Proxy.newProxyInstance(
            UnknownDataSourceTest.class.getClassLoader(),
            new Class<?>[] {DataSource.class},
            (proxy, method, arguments) -> connect.call());
  }
}
