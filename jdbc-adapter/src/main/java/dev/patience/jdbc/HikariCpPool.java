package dev.patience.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import java.sql.Connection;
import javax.sql.DataSource;

/**
 * HikariCP. Callers borrow through this only if it was too late to put a {@link HikariFeeder} under
 * it.
 */
final class HikariCpPool extends ForeignPool {
  private static final String OVERRIDE = "dev.patience.jdbc.hikari.KeepAfterCancel";

  /** Lets short statements finish, where each cancel would cost a connection. */
  private static final long LATE_CANCEL_MILLIS = 20;

  private final HikariDataSource pool;
  private boolean keepsAfterCancel;

  private HikariCpPool(HikariDataSource pool, String name) {
    super(pool, name);
    this.pool = pool;
  }

  static ForeignPool around(DataSource target, String name) {
    return new HikariCpPool((HikariDataSource) target, name);
  }

  /** Hikari evicts a connection when MariaDB's or H2's driver reports a cancel. */
  @Override
  void prepareForCancels() {
    if (pool.getHikariPoolMXBean() == null
        && pool.getExceptionOverrideClassName() == null
        && hikariSeesUs()) {
      pool.setExceptionOverrideClassName(OVERRIDE);
    }
    keepsAfterCancel = OVERRIDE.equals(pool.getExceptionOverrideClassName());
  }

  /** Hikari loads the override by name, and may sit in a container's parent class loader. */
  private static boolean hikariSeesUs() {
    return HikariDataSource.class
            .getClassLoader()
            .getResource(OVERRIDE.replace('.', '/') + ".class")
        != null;
  }

  @Override
  long cancelDelayMillis() {
    return keepsAfterCancel ? 0 : LATE_CANCEL_MILLIS;
  }

  @Override
  boolean dropsOpenWork() {
    return true;
  }

  @Override
  void evict(Connection pooled) {
    pool.evictConnection(pooled);
  }

  @Override
  boolean isEmpty() {
    return isEmpty(pool);
  }

  static boolean isEmpty(HikariDataSource pool) {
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
