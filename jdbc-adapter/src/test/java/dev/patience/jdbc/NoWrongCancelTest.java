package dev.patience.jdbc;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.metrics.IMetricsTracker;
import dev.patience.Deadline;
import dev.patience.rig.Crowd;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Hasty and patient callers share a small pool. A cancel travels on a connection of its own, which
 * the proxy delays, so many arrive after their statement has ended.
 */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
class NoWrongCancelTest {
  private static final long SEED = Long.getLong("patience.seed", 3);
  private static final int POOL_SIZE = 4;
  private static final int CANCELS = 100;
  private static final int ANSWERS = 20;

  private final AtomicInteger connected = new AtomicInteger();
  private final AtomicInteger hastyAnswers = new AtomicInteger();
  private final AtomicInteger patientAnswers = new AtomicInteger();
  private String sum;
  private double rowsPerMilli;

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "PGBOUNCER", "MARIADB", "MYSQL", "H2"})
  void aLateCancelHitsNobodyElse(Server server) throws Exception {
    try (Fixture fixture = new Fixture(server)) {
      HikariDataSource pool = fixture.hikari(this::smallAndCounted);
      DeadlineDataSource db = fixture.wrap(pool);
      calibrate(server, db);
      await().atMost(ofSeconds(30)).until(() -> connected.get() == POOL_SIZE);
      Random delays = new Random(SEED);
      fixture.proxy.slowHandshake(() -> ofMillis(delays.nextInt(41)));

      try (Crowd crowd = new Crowd(SEED)) {
        crowd.add(32, random -> callHastily(db, random));
        crowd.add(2, random -> callPatiently(db, random));
        await()
            .atMost(ofSeconds(90))
            .until(() -> progress(fixture), seen -> crowd.isOver() || sawEnough(fixture));
      }

      assertThat(pool.getHikariPoolMXBean().getActiveConnections()).as("still lent").isZero();
      // H2 keeps a late cancel for a later statement, so there it has to cost the connection.
      if (server != Server.H2) {
        // A busy machine may stall a cancel past the grace, which rightly costs its connection.
        assertThat(connected.get() - POOL_SIZE).as("replaced").isLessThan(cancels(fixture) / 20);
      }
      db.close();
      await().untilAsserted(() -> assertThat(fixture.proxy.openConnections()).isZero());
    }
  }

  private void smallAndCounted(HikariDataSource pool) {
    pool.setMaximumPoolSize(POOL_SIZE);
    pool.setMinimumIdle(POOL_SIZE);
    pool.setMetricsTrackerFactory(
        (name, stats) ->
            new IMetricsTracker() {
              @Override
              public void recordConnectionCreatedMillis(long millis) {
                connected.incrementAndGet();
              }
            });
  }

  /** The queries add up rows, since MariaDB's sleep can swallow a cancel. */
  private void calibrate(Server server, DeadlineDataSource db) throws SQLException {
    if (server == Server.H2) {
      sum = "select sum(x) from system_range(1, %d)";
    } else if (server == Server.MARIADB || server == Server.MYSQL) {
      sum = "select sum(seq + 0) from seq_1_to_%d"; // A bare column is summed by formula.
    } else {
      sum = "select sum(x) from (select generate_series(1, %d) x) numbers";
    }
    int rows = 200_000;
    try (Connection connection = db.getConnection()) {
      for (int i = 0; i < 3; i++) {
        long start = System.nanoTime();
        addUp(connection, rows + i); // H2 would remember the answer to the same query.
        rowsPerMilli = Math.max(rowsPerMilli, rows * 1e6 / Fixture.since(start).toNanos());
      }
    }
  }

  private void callHastily(DeadlineDataSource db, Random random) throws SQLException {
    long rows = rowsFor(random.nextInt(20));
    Deadline deadline = Fixture.millis(1 + random.nextInt(50));
    try (Deadline.Scope scope = deadline.attach();
        Connection connection = db.getConnection()) {
      addUp(connection, rows);
      hastyAnswers.incrementAndGet();
    } catch (SQLException e) {
      boolean outOfTime = e instanceof SQLTimeoutException || "08007".equals(e.getSQLState());
      if (!outOfTime || !deadline.isExpired()) {
        throw e;
      }
    }
  }

  private void callPatiently(DeadlineDataSource db, Random random) throws SQLException {
    Deadline deadline = random.nextBoolean() ? Deadline.none() : Fixture.millis(60_000);
    try (Deadline.Scope scope = deadline.attach();
        Connection connection = db.getConnection()) {
      addUp(connection, rowsFor(20));
      patientAnswers.incrementAndGet();
    }
  }

  private long rowsFor(int millis) {
    return 1 + (long) (millis * rowsPerMilli);
  }

  private void addUp(Connection connection, long rows) throws SQLException {
    assertThat(Fixture.query(connection, String.format(sum, rows)))
        .isEqualTo(Long.toString(rows * (rows + 1) / 2));
  }

  private boolean sawEnough(Fixture fixture) {
    return cancels(fixture) >= CANCELS
        && hastyAnswers.get() >= ANSWERS
        && patientAnswers.get() >= ANSWERS;
  }

  private String progress(Fixture fixture) {
    return String.format(
        "%d cancels, %s connections, %s hasty and %s patient answers",
        cancels(fixture), connected, hastyAnswers, patientAnswers);
  }

  private int cancels(Fixture fixture) {
    return fixture.proxy.connections().size() - connected.get();
  }
}
