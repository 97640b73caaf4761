package dev.patience.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.apache.tomcat.jdbc.pool.ConnectionPool;
import org.apache.tomcat.jdbc.pool.DataSourceProxy;
import org.apache.tomcat.jdbc.pool.PoolConfiguration;
import org.apache.tomcat.jdbc.pool.PooledConnection;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Tomcat's pool. The DataSource's getters start it, and so connect: only borrowers touch it. */
final class TomcatPool extends ForeignPool {
  private final DataSourceProxy dataSource;
  private volatile @Nullable ConnectionPool started;
  private volatile boolean closed;

  private TomcatPool(DataSource target, String name) {
    super(target, name);
    this.dataSource = (DataSourceProxy) target;
  }

  static ForeignPool around(DataSource target, String name) {
    return new TomcatPool(target, name);
  }

  @Override
  boolean dropsOpenWork() {
    return !dataSource.getCommitOnReturn();
  }

  /** By default it lends a connection again as it came back, dead or not. */
  @Override
  void evict(Connection pooled) throws SQLException {
    pooled.unwrap(PooledConnection.class).setDiscarded(true);
  }

  @Override
  Connection borrow(@Nullable Login login) throws SQLException {
    if (closed) {
      throw new SQLException("The pool is closed");
    }
    try {
      started = dataSource.createPool();
      return super.borrow(login);
    } finally {
      if (closed) {
        dataSource.close();
      }
    }
  }

  /** It is not AutoCloseable, and any borrow after its close would start it again. */
  @Override
  void close() {
    closed = true;
    dataSource.close();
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

  @Override
  int idle() {
    ConnectionPool pool = started;
    return pool == null ? 0 : pool.getIdle();
  }

  @Override
  boolean isAtSize() {
    ConnectionPool pool = started;
    return pool != null && pool.getSize() >= pool.getPoolProperties().getMaxActive();
  }

  @Override
  Connector.@Nullable Dialer dialer() {
    PoolConfiguration settings = dataSource.getPoolProperties();
    if (settings.getDataSource() != null || settings.getDataSourceJNDI() != null) {
      return null;
    }
    return millis ->
        UrlDialer.dial(
            UrlDialer.driver(settings.getUrl(), settings.getDriverClassName(), null),
            settings.getUrl(),
            settings.getDbProperties(),
            new Login(settings.getUsername(), settings.getPassword()),
            millis);
  }
}
