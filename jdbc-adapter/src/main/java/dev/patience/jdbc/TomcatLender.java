package dev.patience.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import org.apache.tomcat.jdbc.pool.DataSource;
import org.apache.tomcat.jdbc.pool.PooledConnection;

/** Tomcat's pool, which by default lends a connection again as it came back, dead or not. */
final class TomcatLender extends Lender {
  private final DataSource pool;

  TomcatLender(javax.sql.DataSource target, String name) {
    super(name);
    this.pool = (DataSource) target;
  }

  @Override
  boolean isKnownPool() {
    return true;
  }

  @Override
  boolean dropsOpenWork() {
    return !pool.getCommitOnReturn();
  }

  @Override
  void evict(Connection pooled) throws SQLException {
    pooled.unwrap(PooledConnection.class).setDiscarded(true);
  }
}
