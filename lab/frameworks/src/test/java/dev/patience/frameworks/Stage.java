package dev.patience.frameworks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.patience.Deadline;
import dev.patience.jdbc.DeadlineDataSource;
import dev.patience.rig.Database;
import dev.patience.rig.FaultProxy;
import dev.patience.rig.Postgres;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** One test's schema on PostgreSQL, with a table of notes, and a cold pool behind a proxy. */
final class Stage implements AutoCloseable {
  static final String SLOW_QUERY = "select 1 from pg_sleep(60)";

  /** Ample for a first call on a slow machine, and far short of the slow query. */
  static final Duration AMPLE = Duration.ofSeconds(20);

  private static final Duration SHORT = Duration.ofSeconds(1);

  private final Database database = Postgres.shared();
  private final List<HikariDataSource> pools = new ArrayList<>();

  final String schema = "s" + UUID.randomUUID().toString().replace("-", "");
  final FaultProxy proxy = FaultProxy.to(database.port());
  final DeadlineDataSource db = DeadlineDataSource.wrap(pool(schema));

  /** Goes straight to the server, past Patience and the proxy. */
  final JdbcTemplate server =
      new JdbcTemplate(
          new DriverManagerDataSource(url(database.port()), database.user(), database.password()));

  Stage() {
    server.execute("create schema " + schema + "; create table notes (id int primary key)");
  }

  /** Makes a pool whose sessions go by this application name. */
  HikariDataSource pool(String name) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(url(proxy.port()) + "&ApplicationName=" + name);
    pool.setUsername(database.user());
    pool.setPassword(database.password());
    pool.setMinimumIdle(0);
    pools.add(pool);
    return pool;
  }

  List<Integer> committedNotes() {
    return server.queryForList("select id from notes order by id", Integer.class);
  }

  void awaitSlowQueryGone() {
    String running = "select pid from pg_stat_activity where state = 'active' and query = ?";
    await().untilAsserted(() -> assertThat(server.queryForList(running, SLOW_QUERY)).isEmpty());
  }

  int lentConnections() throws SQLException {
    return db.unwrap(HikariDataSource.class).getHikariPoolMXBean().getActiveConnections();
  }

  @Override
  public void close() {
    proxy.close();
    pools.forEach(HikariDataSource::close);
  }

  static void inAmpleTime(Runnable work) {
    within(AMPLE, work);
  }

  static void inShortTime(Runnable work) {
    within(SHORT, work);
  }

  /** Returns what the work throws, which must not take long. */
  static Throwable failureOf(Runnable work) {
    long start = System.nanoTime();
    Throwable failure = catchThrowable(work::run);
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(AMPLE);
    return failure;
  }

  private static void within(Duration limit, Runnable work) {
    try (Deadline.Scope scope = Deadline.after(limit, "the test").attach()) {
      work.run();
    }
  }

  private String url(int port) {
    return database.url(port) + "?currentSchema=" + schema;
  }
}
