package dev.patience.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.apache.tomcat.jdbc.pool.ConnectionPool;
import org.apache.tomcat.jdbc.pool.DataSourceProxy;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Tomcat's pool. The DataSource's getters start it, and so connect: only borrowers touch it. */
final class TomcatPool extends ForeignPool {
  private final DataSourceProxy dataSource;
  private volatile @Nullable ConnectionPool started;

  private TomcatPool(DataSource target) {
    super(target);
    this.dataSource = (DataSourceProxy) target;
  }

  static ForeignPool around(DataSource target) {
    return new TomcatPool(target);
  }

  @Override
  Connection borrow(@Nullable Login login) throws SQLException {
    started = dataSource.createPool();
    return super.borrow(login);
  }

  @Override
  boolean isEmpty() {
    ConnectionPool pool = started;
    return pool != null && pool.getSize() == 0;
  }

  @Override
  boolean isFull() {
    ConnectionPool pool = started;
    return pool != null && pool.getActive() >= pool.getPoolProperties().getMaxActive();
  }
}
