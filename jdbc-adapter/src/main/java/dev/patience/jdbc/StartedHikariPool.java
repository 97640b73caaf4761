package dev.patience.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import javax.sql.DataSource;

/** A Hikari pool that it is too late to go under. */
final class StartedHikariPool extends ForeignPool {
  private final HikariDataSource pool;

  private StartedHikariPool(HikariDataSource pool) {
    super(pool);
    this.pool = pool;
  }

  static ForeignPool around(DataSource target) {
    return new StartedHikariPool((HikariDataSource) target);
  }

  @Override
  boolean isEmpty() {
    HikariPoolMXBean state = pool.getHikariPoolMXBean();
    return state == null || state.getTotalConnections() == 0;
  }

  @Override
  boolean isFull() {
    HikariPoolMXBean state = pool.getHikariPoolMXBean();
    return state != null && state.getActiveConnections() >= pool.getMaximumPoolSize();
  }

  @Override
  boolean retriesByItself() {
    return true;
  }

  @Override
  String cure() {
    return "Wrap the pool before it starts, or make it with DeadlineHikari.create(config).";
  }

  @Override
  int idle() {
    HikariPoolMXBean state = pool.getHikariPoolMXBean();
    return state == null ? 0 : state.getIdleConnections();
  }

  @Override
  boolean isBusy() {
    HikariPoolMXBean state = pool.getHikariPoolMXBean();
    return isFull() || (state != null && state.getThreadsAwaitingConnection() > 0);
  }

  @Override
  boolean isAtSize() {
    HikariPoolMXBean state = pool.getHikariPoolMXBean();
    return state != null && state.getTotalConnections() >= pool.getMaximumPoolSize();
  }

  @Override
  Connector.Dialer dialer() {
    return HikariFeeder.dialerOf(pool);
  }
}
