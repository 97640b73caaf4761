package dev.patience.jdbc;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Properties;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * DBCP2. Its getMaxTotal waits for a lock that the first connect holds, so borrowers read it. By
 * itself it forgets a connection that comes back closed.
 */
final class Dbcp2Pool extends ForeignPool {
  private final BasicDataSource pool;
  /** Negative for no limit. */
  private volatile int size = -1;

  private Dbcp2Pool(BasicDataSource pool, String name) {
    super(pool, name);
    this.pool = pool;
  }

  static ForeignPool around(DataSource target, String name) {
    return new Dbcp2Pool((BasicDataSource) target, name);
  }

  @Override
  boolean dropsOpenWork() {
    return pool.getRollbackOnReturn();
  }

  @Override
  Connection borrow(@Nullable Login login) throws SQLException {
    size = pool.getMaxTotal();
    Dbcp2Validation.install(pool);
    return super.borrow(login);
  }

  @Override
  boolean isEmpty() {
    return pool.getNumIdle() + pool.getNumActive() == 0;
  }

  @Override
  boolean isFull() {
    int most = size;
    return most >= 0 && pool.getNumActive() >= most;
  }

  @Override
  int idle() {
    return pool.getNumIdle();
  }

  @Override
  boolean isAtSize() {
    int most = size;
    return most >= 0 && pool.getNumIdle() + pool.getNumActive() >= most;
  }

  @Override
  Connector.@Nullable Dialer dialer() {
    return pool.getConnectionFactoryClassName() == null ? this::dial : null;
  }

  private Connection dial(int millis) throws SQLException {
    String url = pool.getUrl();
    Driver given = pool.getDriver();
    return UrlDialer.dial(
        given != null
            ? given
            : UrlDialer.driver(url, pool.getDriverClassName(), pool.getDriverClassLoader()),
        url,
        (Properties) PrivateFields.read(pool, BasicDataSource.class, "connectionProperties"),
        new Login(pool.getUsername(), pool.getPassword()),
        millis);
  }
}
