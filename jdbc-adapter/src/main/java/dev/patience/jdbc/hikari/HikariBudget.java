package dev.patience.jdbc.hikari;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.patience.Budgeted;
import dev.patience.WorstCase;

/** Describes borrowing from a Hikari pool that is not wrapped, for an audit. */
public final class HikariBudget {
  private HikariBudget() {}

  /** Reads a pool, or the config that will be passed to its constructor. It starts nothing. */
  public static Budgeted of(HikariConfig pool) {
    long wait = pool.getConnectionTimeout();
    // Hikari stores 0, for no timeout, as this.
    WorstCase waiting =
        WorstCase.timeout("connectionTimeout", wait == Integer.MAX_VALUE ? 0 : wait, MILLISECONDS);
    // A validation that starts as the wait ends still gets all of its own time.
    WorstCase borrowing =
        Budgeted.inSequence(
                waiting,
                WorstCase.timeout("validationTimeout", pool.getValidationTimeout(), MILLISECONDS))
            .worstCase()
            .noting("This counts getting a connection, and no statement.");
    if (pool.isAllowPoolSuspension() && !Boolean.getBoolean("com.zaxxer.hikari.throwIfSuspended")) {
      return Budgeted.inSequence(
          WorstCase.unbounded("a suspended pool")
              .noting("Turn allowPoolSuspension off, or wrap the pool."),
          borrowing);
    }
    if (connectsForItsFirstCallers(pool)) {
      return Budgeted.inSequence(
          WorstCase.unbounded("starting the pool")
              .noting("Its first callers queue to connect: set initializationFailTimeout = -1."),
          borrowing);
    }
    return borrowing;
  }

  private static boolean connectsForItsFirstCallers(HikariConfig pool) {
    return pool instanceof HikariDataSource
        && ((HikariDataSource) pool).getHikariPoolMXBean() == null
        && pool.getInitializationFailTimeout() >= 0;
  }
}
