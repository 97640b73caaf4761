package dev.patience.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import javax.sql.DataSource;

/** Hikari, which evicts a connection when MariaDB's or H2's driver reports a cancel. */
final class HikariLender extends Lender {
  private static final String OVERRIDE = "dev.patience.jdbc.hikari.KeepAfterCancel";
  /** Lets short statements finish, where each cancel would cost a connection. */
  private static final long LATE_CANCEL_MILLIS = 20;

  private final HikariDataSource pool;
  private final boolean keepsAfterCancel;

  HikariLender(DataSource target, String name) {
    super(name);
    this.pool = (HikariDataSource) target;
    if (pool.getHikariPoolMXBean() == null
        && pool.getExceptionOverrideClassName() == null
        && hikariSeesUs()) {
      pool.setExceptionOverrideClassName(OVERRIDE);
    }
    this.keepsAfterCancel = OVERRIDE.equals(pool.getExceptionOverrideClassName());
  }

  /** Hikari loads the override by name, and may sit in a container's parent class loader. */
  private static boolean hikariSeesUs() {
    return HikariDataSource.class
            .getClassLoader()
            .getResource(OVERRIDE.replace('.', '/') + ".class")
        != null;
  }

  @Override
  boolean isKnownPool() {
    return true;
  }

  @Override
  boolean dropsOpenWork() {
    return true;
  }

  @Override
  long cancelDelayMillis() {
    return keepsAfterCancel ? 0 : LATE_CANCEL_MILLIS;
  }

  @Override
  void evict(Connection pooled) {
    pool.evictConnection(pooled);
  }
}
