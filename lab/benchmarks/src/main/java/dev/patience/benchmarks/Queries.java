package dev.patience.benchmarks;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.patience.jdbc.DeadlineDataSource;
import dev.patience.jdbc.hikari.DeadlineHikari;
import dev.patience.rig.Postgres;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import javax.sql.DataSource;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.BenchmarkParams;

/**
 * What a deadline adds to everyday JDBC on Hikari. Every call borrows and returns its connection.
 *
 * <p>PostgreSQL is a throwaway server on loopback. H2 runs in memory, where overhead cannot hide.
 */
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, then calls the set-up.
public class Queries extends SideBySide {
  private static final int BATCH_ROWS = 1_000;
  private static final int FETCH_SIZE = 1_000;

  /** Where the queries run. */
  public enum Engine {
    POSTGRES,
    H2
  }

  /** What a call does with its connection. The number counts rows. */
  public enum Work {
    SELECT_1,
    BATCH_1000,
    READ_3000,
    READ_300000,
    STREAM_3000,
    STREAM_300000
  }

  @Param public Engine engine;
  @Param public Work work;

  private HikariDataSource barePool;
  private DeadlineDataSource patientPool;
  private Callable<Long> bare;
  private Callable<Long> patience;

  @Setup
  public void start() throws SQLException {
    barePool = new HikariDataSource(config());
    patientPool = DeadlineHikari.create(config());
    bare = () -> borrow(barePool);
    patience = underDeadline(() -> borrow(patientPool));

    String numbers = engine == Engine.POSTGRES ? "generate_series" : "system_range";
    try (Connection connection = barePool.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute("create table items (id int primary key, price bigint, name varchar(20))");
      statement.execute(
          "insert into items select n, n * 7, 'item ' || n from " + numbers + "(1, 300000) t(n)");
      statement.execute("create table batches (id int, price bigint)");
      statement.execute("analyze");
    }
  }

  /** One server process can be faster than another, so neither side keeps its own. */
  @Setup(Level.Iteration)
  public void reconnect(BenchmarkParams params) throws SQLException {
    for (DataSource pool : List.of(barePool, patientPool)) {
      List<Connection> fresh = new ArrayList<>();
      pool.getConnection().close();
      pool.unwrap(HikariDataSource.class).getHikariPoolMXBean().softEvictConnections();
      while (fresh.size() < params.getThreads()) {
        fresh.add(pool.getConnection());
      }
      for (Connection connection : fresh) {
        connection.close();
      }
    }
  }

  @TearDown
  public void stop() throws SQLException {
    barePool.close();
    patientPool.close();
  }

  @Benchmark
  public long call(Tally tally) throws Exception {
    return takeTurn(tally, bare, patience);
  }

  private HikariConfig config() {
    HikariConfig config = new HikariConfig();
    config.setMinimumIdle(0);
    config.setMaximumPoolSize(Jmh.CROWD);
    if (engine == Engine.POSTGRES) {
      Postgres server = Postgres.shared();
      config.setJdbcUrl(server.url(server.port()));
      config.setUsername(server.user());
      config.setPassword(server.password());
    } else {
      // H2 would otherwise answer a repeated query from its cache of results.
      config.setJdbcUrl("jdbc:h2:mem:queries;DB_CLOSE_DELAY=-1;OPTIMIZE_REUSE_RESULTS=FALSE");
    }
    return config;
  }

  private long borrow(DataSource pool) throws SQLException {
    try (Connection connection = pool.getConnection()) {
      switch (work) {
        case SELECT_1:
          return selectOne(connection);
        case BATCH_1000:
          return batch(connection);
        case READ_3000:
          return read(connection, 3_000, 0);
        case READ_300000:
          return read(connection, 300_000, 0);
        case STREAM_3000:
          return stream(connection, 3_000);
        default:
          return stream(connection, 300_000);
      }
    }
  }

  private static long selectOne(Connection connection) throws SQLException {
    try (PreparedStatement select = connection.prepareStatement("select 1");
        ResultSet rows = select.executeQuery()) {
      rows.next();
      return rows.getInt(1);
    }
  }

  /** It rolls back, so that every call finds the table empty. */
  private static long batch(Connection connection) throws SQLException {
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
  }

  /** PostgreSQL's driver streams only inside a transaction. */
  private static long stream(Connection connection, int count) throws SQLException {
    connection.setAutoCommit(false);
    long checksum = read(connection, count, FETCH_SIZE);
    connection.commit();
    return checksum;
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
