package dev.patience.jdbc;

import dev.patience.Deadline;
import java.sql.SQLException;
import java.time.Duration;
import org.apache.commons.dbcp2.BasicDataSource;
import org.apache.commons.dbcp2.PoolableConnection;
import org.apache.commons.dbcp2.PoolableConnectionFactory;
import org.apache.commons.pool2.DestroyMode;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.PooledObjectFactory;
import org.apache.commons.pool2.impl.GenericObjectPool;

/**
 * Ends a validation that gets no answer, or a silently dead connection would keep its place in the
 * pool. DBCP2 has no timeout for that by default, and MariaDB's driver and H2's ignore one.
 */
final class Dbcp2Validation implements PooledObjectFactory<PoolableConnection> {
  private static final int DEFAULT_SECONDS = 2;

  private final PoolableConnectionFactory stock;

  private Dbcp2Validation(PoolableConnectionFactory stock) {
    this.stock = stock;
  }

  /** Does nothing until the pool has started. A restart makes it need this again. */
  static void install(BasicDataSource pool) throws SQLException {
    synchronized (pool) { // While it starts, under this lock, it casts its factory.
      GenericObjectPool<?> started =
          (GenericObjectPool<?>) PrivateFields.read(pool, BasicDataSource.class, "connectionPool");
      Object factory = started == null ? null : started.getFactory();
      if (started != null && factory instanceof PoolableConnectionFactory) {
        Dbcp2Validation bounded = new Dbcp2Validation((PoolableConnectionFactory) factory);
        PrivateFields.write(started, GenericObjectPool.class, "factory", bounded);
      }
    }
  }

  @Override
  public boolean validateObject(PooledObject<PoolableConnection> pooled) {
    Brake brake;
    try {
      brake = Brake.of(pooled.getObject());
    } catch (SQLException closedOrCannotUnwrap) {
      brake = new Brake(pooled.getObject());
    }
    int users = stock.getValidationQueryTimeoutSeconds();
    Deadline limit = Deadline.after(Duration.ofSeconds(users > 0 ? users : DEFAULT_SECONDS));
    Watch watch = new Watch(null, 0, Watch.GRACE, brake::sever).during(limit);
    boolean valid = stock.validateObject(pooled);
    return !watch.end() && valid;
  }

  @Override
  public PooledObject<PoolableConnection> makeObject() throws Exception {
    return stock.makeObject();
  }

  @Override
  public void activateObject(PooledObject<PoolableConnection> pooled) throws Exception {
    stock.activateObject(pooled);
  }

  @Override
  public void passivateObject(PooledObject<PoolableConnection> pooled) throws Exception {
    stock.passivateObject(pooled);
  }

  @Override
  public void destroyObject(PooledObject<PoolableConnection> pooled) throws Exception {
    destroyObject(pooled, DestroyMode.NORMAL);
  }

  @Override
  public void destroyObject(PooledObject<PoolableConnection> pooled, DestroyMode mode)
      throws Exception {
    Runnable afterwards = Brake.afterClosing(pooled.getObject());
    try {
      stock.destroyObject(pooled, mode);
    } finally {
      afterwards.run();
    }
  }
}
