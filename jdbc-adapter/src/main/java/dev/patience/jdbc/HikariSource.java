package dev.patience.jdbc;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import dev.patience.CallRules;
import dev.patience.Deadline;
import dev.patience.DeadlineExceededException;
import dev.patience.GaveUp.Reason;
import dev.patience.Retrier;
import dev.patience.Verdict;
import dev.patience.WorstCase;
import dev.patience.jdbc.Waiters.Waiter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Borrows, on the caller's thread, from a Hikari pool that a {@link HikariFeeder} connects for. */
final class HikariSource implements ConnectionSource {
  private static final long SHORTEST_KEEP_ALIVE_MILLIS = 30_000;
  private static final long DEFAULT_POOL_TIMEOUT = new HikariConfig().getConnectionTimeout();
  private static final CallRules<Connection> RULES =
      CallRules.<Connection>defaults().judgingFailures(HikariSource::verdict);

  private final HikariDataSource dataSource;
  private final HikariFeeder feeder;

  /** It only reports: the retries happen under the pool. */
  private final Retrier once;

  private HikariSource(HikariDataSource dataSource, HikariFeeder feeder) {
    this.dataSource = dataSource;
    this.feeder = feeder;

    this.once = feeder.profile.once().standingInFor(feeder.profile.retrier);
  }

  /** Goes under the pool. Returns null if it has started, and so makes its own connections. */
  static @Nullable ConnectionSource feeding(DataSource target, Profile profile) {
    HikariDataSource dataSource = (HikariDataSource) target;
    HikariFeeder feeder = HikariFeeder.install(dataSource, profile);
    return feeder == null ? null : new HikariSource(dataSource, feeder);
  }

  static @Nullable String nameOf(DataSource target) {
    return ((HikariDataSource) target).getPoolName();
  }

  @Override
  public Connection acquire(Deadline deadline, @Nullable Login login) throws SQLException {
    if (login != null || dataSource.isClosed()) {
      return Login.connect(dataSource, login); // Hikari refuses both, in its own words.
    }
    return once.call(deadline, RULES, attempt -> borrow(attempt.deadline()));
  }

  @Override
  public boolean isEmpty() {
    return feeder.isEmpty();
  }

  @Override
  public WorstCase worstCase() {
    long poolTimeout = dataSource.getConnectionTimeout();
    WorstCase wait =
        WorstCase.timeout("connectionTimeout", poolTimeout, TimeUnit.MILLISECONDS)
            .endingAtDeadline();
    boolean limitOutlastsIt = feeder.profile.limit.toMillis() > poolTimeout;
    return poolTimeout == DEFAULT_POOL_TIMEOUT && limitOutlastsIt
        ? feeder.profile.worstCase()
        : wait;
  }

  @Override
  public void keepAlive(Duration interval) {
    long millis = Math.max(SHORTEST_KEEP_ALIVE_MILLIS, TimeUnit.MILLISECONDS.convert(interval));
    long lifetime = dataSource.getMaxLifetime();
    if (dataSource.getKeepaliveTime() == 0 && (lifetime == 0 || millis < lifetime)) {
      dataSource.setKeepaliveTime(millis);
    }
  }

  private Connection borrow(Deadline deadline) throws SQLException {
    HikariPool pool = feeder.starter.await(deadline);
    if (dataSource.isClosed()) {
      return dataSource.getConnection(); // It refuses, where the pool itself would only wait.
    }
    Waiter waiter = feeder.waiters.enter(deadline, feeder.profile.startLimit());
    try (waiter) {
      return waitFor(pool, deadline, waiter.limit);
    } catch (SQLException failure) {
      throw explain(failure, pool, waiter);
    }
  }

  private Connection waitFor(HikariPool pool, Deadline deadline, Deadline limit)
      throws SQLException {
    long poolTimeout = dataSource.getConnectionTimeout();
    try {
      return pool.getConnection(Math.min(poolTimeout, millisPast(deadline)));
    } catch (SQLTransientConnectionException timeout) {
      // A timeout that the user did not choose must not cut a longer limit, as for serverless.
      Deadline end = deadline.earliest(limit);
      if (poolTimeout != DEFAULT_POOL_TIMEOUT
          || pool.getTotalConnections() > 0
          || end.isExpired()) {
        throw timeout;
      }
      return pool.getConnection(millisPast(end));
    }
  }

  /** Rounds well up, so that the deadline has passed by the time that the pool gives up. */
  private static long millisPast(Deadline deadline) {
    return deadline.isBounded() ? deadline.remaining().toMillis() + 2 : Long.MAX_VALUE;
  }

  private SQLException explain(SQLException failure, HikariPool pool, Waiter waiter) {
    Throwable hopeless = waiter.failure;
    if (hopeless != null) {
      return SqlErrors.cannotConnect(once.name(), hopeless);
    }
    if (failure.getCause() instanceof InterruptedException
        && Thread.currentThread().isInterrupted()) {
      return failure;
    }
    int open = pool.getTotalConnections();
    DialLog dials = feeder.connector.dials;
    Throwable cause = dials.lastFailure();
    PoolTimeout timeout =
        new PoolTimeout(
            String.format(
                "Waiting for the pool %s gave no connection: %s of %s were open, and %s in use.%s",
                once.name(),
                open,
                dataSource.getMaximumPoolSize(),
                pool.getActiveConnections(),
                dials.since(waiter.since)),
            cause != null ? cause : failure);
    boolean releasedAtLimit = failure.getCause() instanceof InterruptedException;
    if (releasedAtLimit || (open == 0 && waiter.limit.isExpired())) {
      throw new DeadlineExceededException(waiter.limit, timeout);
    }
    return timeout;
  }

  private static Verdict verdict(Throwable failure) {
    boolean connectingFailed =
        failure instanceof DeadlineExceededException
            || (failure instanceof PoolTimeout && ConnectFailure.of(failure).mayPass());
    return Verdict.stop(
        SqlErrors.codes(failure), connectingFailed ? Reason.ALREADY_RETRIED : Reason.NOT_RETRYABLE);
  }

  @Override
  public ForeignPool pool() {
    return HikariCpPool.around(dataSource, feeder.profile.name);
  }
}
