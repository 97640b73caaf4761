package dev.patience.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/** Whoever gets a connection back. This class is for one that we know nothing about. */
class Lender {
  final String name;

  Lender(String name) {
    this.name = name;
  }

  static Lender of(DataSource target, String name) {
    switch (target.getClass().getName()) {
      case "com.zaxxer.hikari.HikariDataSource":
        return new HikariLender(target, name);
      case "org.apache.commons.dbcp2.BasicDataSource":
        return new DbcpLender(target, name);
      case "org.apache.tomcat.jdbc.pool.DataSource":
        return new TomcatLender(target, name);
      default:
        return new Lender(name);
    }
  }

  /** Returns whether closing surely ends the loan, and reaches the server only to reset it. */
  boolean isKnownPool() {
    return false;
  }

  /** Returns whether work that is left uncommitted at close is meant to be rolled back. */
  boolean dropsOpenWork() {
    return false;
  }

  /** Returns how long after the deadline to send the first cancel. */
  long cancelDelayMillis() {
    return 0;
  }

  /** Makes sure that a dead connection, which is about to be closed, is not lent again. */
  void evict(Connection pooled) throws SQLException {
    pooled.createStatement().close(); // It fails, and so shows any pool behind it what happened.
  }
}
