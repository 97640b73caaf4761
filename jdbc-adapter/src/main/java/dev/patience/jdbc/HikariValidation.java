package dev.patience.jdbc;

import dev.patience.Deadline;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/**
 * A connection as Hikari holds it. Hikari validates an idle one on the borrower's thread, for 5 s
 * each if they have died silently. It brackets that, by ping or by test query, with two calls of
 * setNetworkTimeout: the place to shorten it, and to notice the silence.
 */
abstract class HikariValidation extends BoundedWrapper implements Connection {
  /** Never less, or short deadlines would condemn healthy connections. */
  private static final int SHORTEST_MILLIS = 250;

  private static final int LONGEST_MILLIS = 1000;

  private final Connection delegate;
  private final Dialect dialect;
  private final Waiters waiters;
  private final Runnable evictAll;
  private final long connectingThread = Thread.currentThread().getId();

  // Hikari hands a connection to one thread at a time.
  private boolean validating;
  private int timeoutBefore;
  private long silentAt;

  HikariValidation(Connection target, Dialect dialect, Waiters waiters, Runnable evictAll) {
    super(target);
    this.delegate = target;
    this.dialect = dialect;
    this.waiters = waiters;
    this.evictAll = evictAll;
  }

  @Override
  public void setNetworkTimeout(Executor executor, int millis) throws SQLException {
    if (validating) {
      endValidation();
    } else if (waiters.includeThisThread()) {
      beginValidation(millis);
    } else {
      // Not on Hikari's executor, where a driver could apply it after a later one.
      delegate.setNetworkTimeout(Runnable::run, millis);
    }
  }

  @Override
  public boolean isValid(int seconds) throws SQLException {
    return validating
        ? dialect.isValidWithinReadTimeout(delegate, seconds)
        : delegate.isValid(seconds);
  }

  /**
   * Hikari asks this of its first connection only. If that fails with a state 08, it goes on
   * without an answer, and can never set up a connection again. Any other state makes it ask anew.
   */
  @Override
  public int getTransactionIsolation() throws SQLException {
    try {
      return delegate.getTransactionIsolation();
    } catch (SQLException failure) {
      throw Thread.currentThread().getId() == connectingThread
          ? new SQLException("The connection failed while the pool set it up", "HY000", failure)
          : failure;
    }
  }

  private void beginValidation(int usersMillis) throws SQLException {
    Deadline deadline = Deadline.current();
    long third = deadline.remaining().toMillis() / 3;
    int share = (int) Math.max(SHORTEST_MILLIS, Math.min(LONGEST_MILLIS, third));
    int millis = deadline.isBounded() ? Math.min(usersMillis, share) : usersMillis;
    // A socket's timeout may end a little early.
    silentAt = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis) * 9 / 10;
    validating = true;
    timeoutBefore = dialect.readTimeout(delegate);
    dialect.setReadTimeout(delegate, millis);
  }

  private void endValidation() throws SQLException {
    validating = false;
    if (System.nanoTime() - silentAt >= 0 && delegate.isClosed()) {
      evictAll.run(); // Whatever cut this link, such as a firewall, has cut the other idle ones.
    }
    dialect.setReadTimeout(delegate, timeoutBefore);
  }

  @Override
  public void close() throws SQLException {
    Runnable afterwards = Brake.afterClosing(delegate);
    // Some drivers wait for the server's farewell, which would hold up Hikari's closing thread.
    try (Connection closing = delegate) {
      if (!closing.isClosed()) {
        dialect.setReadTimeout(closing, SHORTEST_MILLIS);
      }
    } finally {
      afterwards.run();
    }
  }
}
