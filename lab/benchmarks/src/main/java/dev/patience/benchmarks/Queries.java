package dev.patience.benchmarks;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.patience.Deadline;
import dev.patience.jdbc.hikari.DeadlineHikari;
import dev.patience.rig.Postgres;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * What a deadline adds to everyday JDBC: bare Hikari, against Patience with a fresh deadline
 * attached for each call. Every call borrows and returns its connection.
 *
 * <p>PostgreSQL is a throwaway server on loopback. H2 runs in memory, where overhead cannot hide.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(
    value = 3,
    jvmArgsAppend = {"-Xms1g", "-Xmx1g"})
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 5, time = 1)
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, then calls the set-up.
public class Queries {
  private static final Duration LIMIT = Duration.ofSeconds(30);
  private static final int BATCH_ROWS = 1_000;
  private static final int FETCH_SIZE = 1_000;

  /** Where the queries run. */
  public enum Engine {
    POSTGRES,
    H2
  }

  /** What the connections come from. */
  public enum Source {
    HIKARI,
    PATIENCE
  }

  /** How many rows a read returns. */
  @State(Scope.Benchmark)
  public static class Size {
    @Param({"3000", "300000"})
    public int rows;
  }

  private interface Work {
    long on(Connection connection) throws SQLException;
  }

  @Param public Engine engine;
  @Param public Source source;

  private DataSource pool;

  @Setup
  public void start() throws SQLException {
    HikariConfig config = new HikariConfig();
    config.setMaximumPoolSize(4);
    if (engine == Engine.POSTGRES) {
      Postgres server = Postgres.shared();
      config.setJdbcUrl(server.url(server.port()));
      config.setUsername(server.user());
      config.setPassword(server.password());
    } else {
      // H2 would otherwise answer a repeated query from its cache of results.
      config.setJdbcUrl("jdbc:h2:mem:queries;OPTIMIZE_REUSE_RESULTS=FALSE");
    }
    pool = source == Source.HIKARI ? new HikariDataSource(config) : DeadlineHikari.create(config);

    String numbers = engine == Engine.POSTGRES ? "generate_series" : "system_range";
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute("drop table if exists items, batches");
      statement.execute("create table items (id int primary key, price bigint, name varchar(20))");
      statement.execute(
          "insert into items select n, n * 7, 'item ' || n from " + numbers + "(1, 300000) t(n)");
      statement.execute("create table batches (id int, price bigint)");
      statement.execute("analyze");
    }
  }

  @TearDown
  public void stop() throws Exception {
    ((AutoCloseable) pool).close();
  }

  @Benchmark
  public long selectOne() throws SQLException {
    return call(
        connection -> {
          try (PreparedStatement select = connection.prepareStatement("select 1");
              ResultSet rows = select.executeQuery()) {
            rows.next();
            return rows.getInt(1);
          }
        });
  }

  /** It rolls back, so that every call finds the table empty. */
  @Benchmark
  public long batch() throws SQLException {
    return call(
        connection -> {
          connection.setAutoCommit(false);
          try (PreparedStatement insert =
              connection.prepareStatement("insert into batches values (?, ?)")) {
            for (int id = 0; id < BATCH_ROWS; id++) {
              insert.setInt(1, id);
              insert.setLong(2, id * 7L);
              insert.addBatch();
            }
            int inserted = insert.executeBatch().length;
            connection.rollback();
            return inserted;
          }
        });
  }

  @Benchmark
  public long readBuffered(Size size) throws SQLException {
    return call(connection -> read(connection, size.rows, 0));
  }

  /** PostgreSQL's driver streams only inside a transaction. */
  @Benchmark
  public long readStreamed(Size size) throws SQLException {
    return call(
        connection -> {
          connection.setAutoCommit(false);
          long checksum = read(connection, size.rows, FETCH_SIZE);
          connection.commit();
          return checksum;
        });
  }

  private long call(Work work) throws SQLException {
    if (source == Source.HIKARI) {
      return borrow(work);
    }
    try (Deadline.Scope scope = Deadline.after(LIMIT).attach()) {
      return borrow(work);
    }
  }

  private long borrow(Work work) throws SQLException {
    try (Connection connection = pool.getConnection()) {
      return work.on(connection);
    }
  }

  private static long read(Connection connection, int count, int fetchSize) throws SQLException {
    try (PreparedStatement select =
        connection.prepareStatement("select id, price, name from items where id <= " + count)) {
      select.setFetchSize(fetchSize);
      long checksum = 0;
      try (ResultSet rows = select.executeQuery()) {
        while (rows.next()) {
          checksum += rows.getInt(1) + rows.getLong(2) + rows.getString(3).length();
        }
      }
      return checksum;
    }
  }
}
