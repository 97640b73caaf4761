package dev.patience.jdbc;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.patience.Deadline;
import dev.patience.rig.Database;
import dev.patience.rig.FaultProxy;
import dev.patience.rig.Threads;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;

/** One test's proxy to a warmed-up server, and the DataSources that it makes through that. */
final class Fixture implements AutoCloseable {
  /** What a busy or emulated machine may add. The demo and the benchmarks show real times. */
  static final Duration SLACK = Duration.ofMillis(1500);

  private static final AtomicInteger COUNT = new AtomicInteger();

  final Server server;
  final Database database;
  final FaultProxy proxy;
  final String name = "db" + COUNT.incrementAndGet();

  private final List<DeadlineDataSource> made = new ArrayList<>();

  Fixture(Server server) throws SQLException {
    this.server = server;
    this.database = server.database();
    WarmUp.once(server);
    this.proxy = FaultProxy.to(database.port());
  }

  String url() {
    return database.url(proxy.port());
  }

  DataSource bare(Pool pool) {
    return pool.create(server, url(), database.user(), database.password());
  }

  DataSource bare(Pool pool, int size) {
    return pool.create(server, url(), database.user(), database.password(), size);
  }

  DeadlineDataSource wrap(Pool pool) {
    return wrap(bare(pool));
  }

  DeadlineDataSource wrap(DataSource target) {
    return wrap(target, builder -> builder);
  }

  DeadlineDataSource wrap(DataSource target, UnaryOperator<DeadlineDataSource.Builder> settings) {
    made.add(settings.apply(DeadlineDataSource.builder(target).name(name)).build());
    return made.get(made.size() - 1);
  }

  HikariDataSource hikari(Consumer<HikariDataSource> settings) {
    HikariDataSource pool = (HikariDataSource) bare(Pool.HIKARI);
    settings.accept(pool);
    return pool;
  }

  /** Our threads that are inside the driver for this test. */
  List<Thread> threadsInDriver() {
    return Threads.runningIn(server.driverPackage).stream()
        .filter(thread -> thread.getName().startsWith("patience-" + name + "-"))
        .collect(toList());
  }

  @Override
  public void close() throws SQLException {
    proxy.close();
    for (DeadlineDataSource dataSource : made) {
      dataSource.close();
    }
  }

  static Deadline millis(long millis) {
    return Deadline.after(Duration.ofMillis(millis), "the test");
  }

  /** Borrows and runs a query under a deadline, and returns how long that took. */
  static Duration selectOne(DeadlineDataSource db, long deadlineMillis) throws SQLException {
    long start = System.nanoTime();
    try (Deadline.Scope scope = millis(deadlineMillis).attach();
        Connection connection = db.getConnection()) {
      assertThat(query(connection, "select 1")).isEqualTo("1");
    }
    return since(start);
  }

  static String query(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      return rows.next() ? rows.getString(1) : null;
    }
  }

  static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  static Duration since(long start) {
    return Duration.ofNanos(System.nanoTime() - start);
  }

  static void assertEndedAt(long start, long millis) {
    assertThat(since(start)).isBetween(Duration.ofMillis(millis), SLACK.plusMillis(millis));
  }
}
