package dev.patience.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Rows. Those that are all in memory stay readable past the deadline, and cost one null check. */
abstract class BoundedResultSet extends BoundedWrapper implements ResultSet {
  private final ResultSet target;
  private final @Nullable BoundedStatement statement;
  private final @Nullable Cursor cursor;

  BoundedResultSet(
      ResultSet target, @Nullable BoundedStatement statement, @Nullable Cursor cursor) {
    super(target);
    this.target = target;
    this.statement = statement;
    this.cursor = cursor;
  }

  @Override
  public boolean next() throws SQLException {
    return cursor == null ? target.next() : cursor.next();
  }

  final boolean move(SqlCall<Boolean> move) throws SQLException {
    return cursor == null ? move.run() : cursor.move(move);
  }

  final void jump(SqlCall.Action move) throws SQLException {
    move(move.asCall());
  }

  final void write(SqlCall.Action write) throws SQLException {
    if (statement == null) {
      write.run();
    } else {
      Execution.ofDriver(statement.loan, Effect.WRITE).run(write.asCall());
    }
  }

  final boolean isInCall() {
    return cursor != null && cursor.isInCall();
  }

  final void endCursor() throws SQLException {
    if (cursor != null) {
      cursor.end(null);
    }
  }

  final void closeCursor() throws SQLException {
    if (cursor != null) {
      cursor.close();
    }
  }

  @Override
  public @Nullable Statement getStatement() {
    return statement;
  }

  @Override
  public void close() throws SQLException {
    try (ResultSet closing = target) {
      closeCursor();
    } catch (SQLException failure) {
      if (statement == null || !statement.loan.isLost()) {
        throw failure;
      }
    }
  }
}
