package dev.patience.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Bounds rows that are still arriving. One alarm serves them all, so a row sets no timer. */
final class Cursor {
  /** Most drivers close at once, and then need no cancel. */
  static final long CANCEL_DELAY_MILLIS = 5;

  private final Execution execution;
  private final Loan loan;
  private final ResultSet rows;
  private final Watch watch;
  private final SqlCall<Boolean> next;
  private boolean ended;

  Cursor(Execution execution, ResultSet rows) throws SQLException {
    this.execution = execution;
    this.loan = execution.loan;
    this.rows = rows;
    this.next = rows::next;
    this.watch = execution.watch(0).until(execution.deadline);
  }

  boolean isInCall() {
    return watch.isInDriver();
  }

  boolean next() throws SQLException {
    boolean more = move(next);
    if (!more) {
      end(null);
    }
    return more;
  }

  boolean move(SqlCall<Boolean> move) throws SQLException {
    if (!ended && !watch.enter()) {
      stopUnlessComplete();
    }
    if (ended) {
      return move.run();
    }
    boolean result;
    try {
      result = move.run();
    } catch (Throwable failure) {
      throw watch.leave() ? SqlErrors.rethrown(failure) : stop(failure);
    }
    if (!watch.leave()) {
      stopUnlessComplete();
    }
    return result;
  }

  private void stopUnlessComplete() throws SQLException {
    end(null);
    if (loan.isLost() || watch.cancels() > 0 || !hasAllRows()) {
      throw stop(null);
    }
  }

  private boolean hasAllRows() {
    try {
      return loan.brake().hasAllRows(rows);
    } catch (SQLException | RuntimeException | IllegalAccessError outOfReach) {
      return false; // As on the module path, where a driver hides its classes.
    }
  }

  /** Stops watching. */
  void end(@Nullable Throwable failure) throws SQLException {
    if (!ended) {
      ended = true;
      loan.settle(watch, failure);
    }
  }

  void close() throws SQLException {
    if (!ended) {
      end(null);
      // Stopping rows that nobody wants harms nothing, unless they come from a write.
      if (drain() && (!execution.onlyReads() || loan.isLost())) {
        throw execution.cutInRows(null);
      }
    }
  }

  private SQLException stop(@Nullable Throwable failure) throws SQLException {
    end(failure);
    Watch.quietly(this::drain);
    return execution.cutInRows(failure);
  }

  /** MariaDB and MySQL read every remaining row on close. Returns whether that was cut short. */
  private boolean drain() throws SQLException {
    if (loan.isLost()) {
      return false;
    }
    Watch closing = execution.watch(CANCEL_DELAY_MILLIS);
    loan.begin(closing, execution.deadline);
    try {
      rows.close();
    } catch (Throwable failure) {
      if (loan.settle(closing, failure)) {
        return true;
      }
      throw failure;
    }
    return loan.settle(closing, null);
  }
}
