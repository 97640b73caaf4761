package dev.patience.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import dev.patience.CallRules;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The DataSource that Hikari connects through, in place of the user's. */
final class HikariFeeder implements DataSource, Refill.Pool {
  final Profile profile;
  final Connector connector;
  final Waiters waiters = new Waiters();
  final HikariStarter starter;

  private final HikariDataSource pool;
  private final HikariDialer dialer;
  private final Refill refill;

  private HikariFeeder(HikariDataSource pool, @Nullable DataSource supplied, Profile profile) {
    this.pool = pool;
    this.profile = profile;
    this.starter = new HikariStarter(pool, profile.name);
    this.connector = new Connector(profile.name, CallRules.<Connection>defaults().inBackground());
    this.dialer = new HikariDialer(pool, supplied);
    this.refill = new Refill(this, waiters, profile, connector, dialer);
  }

  /** Returns the pool's feeder, or null if the pool has started without one. */
  static @Nullable HikariFeeder install(HikariDataSource pool, Profile profile) {
    synchronized (pool) {
      DataSource supplied = pool.getDataSource();
      if (supplied instanceof HikariFeeder) {
        HikariFeeder earlier = (HikariFeeder) supplied;
        if (isUnder(pool)) {
          return earlier;
        }
        supplied = earlier.dialer.supplied; // The settings were copied from another pool.
      }
      if (pool.getHikariPoolMXBean() != null) {
        return null;
      }
      HikariFeeder feeder = new HikariFeeder(pool, supplied, profile);
      pool.setDataSource(feeder);
      // The start-up check connects under a lock, and may throw its connection away.
      pool.setInitializationFailTimeout(-1);
      return feeder;
    }
  }

  /** Returns what connects as this pool does, whether or not it has a feeder. */
  static HikariDialer dialerOf(HikariDataSource pool) {
    DataSource under = pool.getDataSource();
    return under instanceof HikariFeeder
        ? ((HikariFeeder) under).dialer
        : new HikariDialer(pool, under);
  }

  static boolean isUnder(DataSource pool) {
    DataSource under = ((HikariDataSource) pool).getDataSource();
    return under instanceof HikariFeeder && ((HikariFeeder) under).pool == pool;
  }

  @Override
  public Connection getConnection() throws SQLException {
    try {
      return new HikariValidationProxy(refill.next(), dialer.dialect(), waiters, this::evictAll);
    } finally {
      if (pool.isClosed()) {
        starter.endFirstBorrow();
      }
    }
  }

  /** The dialer reads the pool's credentials itself, at each attempt. */
  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    return getConnection();
  }

  @Override
  public Refill.Demand demand() {
    HikariPoolMXBean state = pool.getHikariPoolMXBean();
    if (pool.isClosed()) {
      return Refill.Demand.CLOSED;
    }
    if (state == null || state.getThreadsAwaitingConnection() > 0) {
      return Refill.Demand.WAITERS;
    }
    return pool.isRunning() && state.getIdleConnections() < pool.getMinimumIdle()
        ? Refill.Demand.SPARES
        : Refill.Demand.NONE;
  }

  @Override
  public boolean isEmpty() {
    return HikariCpPool.isEmpty(pool);
  }

  private void evictAll() {
    pool.getHikariPoolMXBean().softEvictConnections();
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    DataSource users = dialer.dataSource();
    if (users == null) {
      throw new SQLException("The pool connects by URL, and wraps no " + type.getName());
    }
    return Wrappers.unwrap(users, type);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) throws SQLException {
    DataSource users = dialer.dataSource();
    return users != null && Wrappers.leadsTo(users, type);
  }

  @Override
  public int getLoginTimeout() {
    return dialer.loginTimeout();
  }

  /** By URL, Hikari would have set the timeout of the whole JVM here. */
  @Override
  public void setLoginTimeout(int seconds) {
    dialer.setLoginTimeout(seconds);
  }

  @Override
  public @Nullable PrintWriter getLogWriter() throws SQLException {
    return unwrap(DataSource.class).getLogWriter();
  }

  @Override
  public void setLogWriter(@Nullable PrintWriter writer) throws SQLException {
    unwrap(DataSource.class).setLogWriter(writer);
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw new SQLFeatureNotSupportedException();
  }
}
