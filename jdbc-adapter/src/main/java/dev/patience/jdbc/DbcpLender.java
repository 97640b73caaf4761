package dev.patience.jdbc;

import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;

/** DBCP2, which by itself forgets a connection that comes back closed. */
final class DbcpLender extends Lender {
  private final BasicDataSource pool;

  DbcpLender(DataSource target, String name) {
    super(name);
    this.pool = (BasicDataSource) target;
  }

  @Override
  boolean isKnownPool() {
    return true;
  }

  @Override
  boolean dropsOpenWork() {
    return pool.getRollbackOnReturn();
  }
}
