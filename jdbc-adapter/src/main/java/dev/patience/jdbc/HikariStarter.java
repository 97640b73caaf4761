package dev.patience.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import dev.patience.Daemons;
import dev.patience.Deadline;
import java.sql.SQLException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Gets the pool out of a HikariDataSource, since only the pool takes a timeout for each borrow.
 * Hikari starts it only inside a borrow that no deadline can end, so a helper thread makes that
 * one.
 */
final class HikariStarter {
  private final HikariDataSource dataSource;
  private final String name;
  private volatile @Nullable FutureTask<Void> firstBorrow;

  HikariStarter(HikariDataSource dataSource, String name) {
    this.dataSource = dataSource;
    this.name = name;
  }

  HikariPool await(Deadline deadline) throws SQLException {
    while (true) {
      HikariPool pool = (HikariPool) dataSource.getHikariPoolMXBean();
      if (pool == null) {
        start();
      } else if (!wouldBlock(pool, deadline)) {
        if (firstBorrow != null) {
          endFirstBorrow();
        }
        return pool;
      }
      deadline.check();
      try {
        Thread.sleep(1);
      } catch (InterruptedException interrupt) {
        throw SqlErrors.rethrown(interrupt);
      }
    }
  }

  /** A suspended pool holds borrowers whatever their timeout, and ignores interrupts. */
  private static boolean wouldBlock(HikariPool pool, Deadline deadline) {
    return pool.poolState == HikariPool.POOL_SUSPENDED
        && deadline.isBounded()
        && !Boolean.getBoolean("com.zaxxer.hikari.throwIfSuspended");
  }

  private synchronized void start() throws SQLException {
    FutureTask<Void> borrow = firstBorrow;
    if (dataSource.getHikariPoolMXBean() != null) {
      return;
    }
    if (borrow == null) {
      ClassLoader loader = Thread.currentThread().getContextClassLoader();
      borrow =
          new FutureTask<>(
              () -> {
                Thread.currentThread().setContextClassLoader(loader);
                borrowOnce();
                return null;
              });
      firstBorrow = borrow;
      Daemons.pool(name + "-start", 1).execute(borrow);
    } else if (borrow.isDone()) {
      firstBorrow = null; // The settings may be mended before the next caller comes.
      try {
        borrow.get();
      } catch (ExecutionException | InterruptedException failed) {
        throw SqlErrors.rethrown(SqlErrors.causeOf(failed));
      }
    }
  }

  private void borrowOnce() throws SQLException, InterruptedException {
    try {
      dataSource.getConnection().close();
    } finally {
      // Hikari's close takes no lock, and misses a pool that is still being made.
      HikariPool pool = (HikariPool) dataSource.getHikariPoolMXBean();
      if (dataSource.isClosed() && pool != null && pool.poolState != HikariPool.POOL_SHUTDOWN) {
        Thread.interrupted(); // It was meant for the borrow.
        pool.shutdown();
      }
    }
  }

  synchronized void endFirstBorrow() {
    if (firstBorrow != null) {
      // Hikari starts under this lock, and must not be interrupted before it has left it.
      synchronized (dataSource) {
        firstBorrow.cancel(true);
      }
      firstBorrow = null;
    }
  }
}
