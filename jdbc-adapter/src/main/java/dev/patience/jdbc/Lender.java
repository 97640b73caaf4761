package dev.patience.jdbc;

import java.sql.Connection;
import java.sql.SQLException;

/** Whoever gets a connection back. It is a {@link ForeignPool} where we know its quirks. */
class Lender {
  final String name;

  Lender(String name) {
    this.name = name;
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
