package dev.patience.benchmarks.outcomes;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.patience.rig.Database;
import dev.patience.rig.FaultProxy;
import dev.patience.rig.Threads;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import javax.sql.DataSource;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A cold pool meets one connect fault, while callers arrive who each write one row. */
final class ConnectTrial implements Trial {
  static final Duration LONGEST_DEADLINE = Duration.ofSeconds(6);

  private static final Duration SHORTEST_DEADLINE = Duration.ofSeconds(1);
  private static final Duration SHORTEST_FAULT = Duration.ofMillis(250);
  private static final Duration LONGEST_FAULT = Duration.ofSeconds(3);
  private static final Duration BETWEEN_CALLERS = Duration.ofMillis(500);
  private static final int CALLERS = 5;

  enum Fault {
    SILENT(FaultProxy::silent),
    RESET(FaultProxy::reset),
    HELD(FaultProxy::hold),
    SLOW(FaultProxy::slowHandshake);

    @SuppressWarnings("ImmutableEnumChecker") // A method reference has no state.
    private final BiConsumer<FaultProxy, Duration> start;

    Fault(BiConsumer<FaultProxy, Duration> start) {
      this.start = start;
    }
  }

  final Fault fault;
  private final Contender contender;
  private final Database database;
  private final SplittableRandom random;
  private final Duration length;
  private final FaultProxy proxy;
  private final List<Caller> callers = new ArrayList<>();
  private @Nullable HikariDataSource hikari;

  ConnectTrial(Contender contender, Database database, int seed) {
    this.contender = contender;
    this.database = database;
    this.fault = Fault.values()[seed % Fault.values().length];
    this.random = new SplittableRandom(seed);
    this.length = draw(SHORTEST_FAULT, LONGEST_FAULT);
    this.proxy = FaultProxy.to(database.port());
  }

  /** Makes the table that all trials write to, or empties it. */
  static void prepare(Database database) throws SQLException {
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      statement.execute("create table if not exists writes (port int, caller int)");
      statement.execute("truncate writes");
    }
  }

  @Override
  public void run() throws Exception {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(database.url(proxy.port()));
    config.setUsername(database.user());
    config.setPassword(database.password());
    config.setMinimumIdle(0);
    config.setMaximumPoolSize(1);
    DataSource pool = contender.pool(config);
    hikari = pool.unwrap(HikariDataSource.class);
    Contender.Guard guard = contender.guard();
    fault.start.accept(proxy, length);
    long start = System.nanoTime();
    for (int i = 0; i < CALLERS; i++) {
      Duration waits = draw(SHORTEST_DEADLINE, LONGEST_DEADLINE);
      callers.add(new Caller(i, start + i * BETWEEN_CALLERS.toNanos(), waits));
    }
    OpenLoad.run(
        callers, caller -> guard.call(Caller.until(caller.deadline), () -> write(pool, caller)));
  }

  /** Asks the database what it holds, since a failed call may have written too. */
  void countWrites(Connection connection) throws SQLException {
    try (PreparedStatement query =
        connection.prepareStatement("select caller from writes where port = ?")) {
      query.setInt(1, proxy.port());
      try (ResultSet rows = query.executeQuery()) {
        while (rows.next()) {
          callers.get(rows.getInt(1)).writes.incrementAndGet();
        }
      }
    }
  }

  /** Returns the share of callers who leave before any connection can be had. */
  double percentHopeless() {
    long mended = callers.get(0).arrivesAt + length.toNanos();
    return 100.0 * callers.stream().filter(each -> each.deadline - mended < 0).count() / CALLERS;
  }

  @Override
  public List<Caller> callers() {
    return callers;
  }

  @Override
  public List<Caller> callersInFault() {
    return callers;
  }

  @Override
  public double attemptsPerCall() {
    return (double) proxy.connections().size() / CALLERS;
  }

  /** A pool connects for all its callers, so this counts the attempts that none waited for. */
  @Override
  public long attemptsAfterCallerLeft() {
    return proxy.connections().stream()
        .filter(dial -> callers.stream().noneMatch(each -> each.isWaitingAt(dial.acceptedAt())))
        .count();
  }

  @Override
  public Collection<Thread> busyThreads() {
    return Threads.runningIn("org.postgresql.");
  }

  @Override
  public int busySockets() {
    return proxy.openConnections()
        - requireNonNull(hikari).getHikariPoolMXBean().getTotalConnections();
  }

  @Override
  public void close() {
    proxy.close();
    if (hikari != null) {
      // Closing may wait for the pool's next try to connect.
      OpenLoad.THREADS.execute(hikari::close);
    }
  }

  private boolean write(DataSource pool, Caller caller) throws SQLException {
    try (Connection connection = pool.getConnection();
        PreparedStatement insert =
            connection.prepareStatement("insert into writes select ?, ? from pg_sleep(0.01)")) {
      insert.setInt(1, proxy.port());
      insert.setInt(2, caller.number);
      long start = System.nanoTime();
      try {
        return insert.executeUpdate() == 1;
      } finally {
        caller.served(System.nanoTime() - start);
      }
    }
  }

  private Duration draw(Duration least, Duration most) {
    return Duration.ofNanos(random.nextLong(least.toNanos(), most.toNanos()));
  }
}
