package dev.patience.jdbc;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A statement of any kind, and its current result. The build writes the other methods. */
abstract class BoundedStatement extends BoundedWrapper implements Statement {
  final BoundedConnection connection;
  final Loan loan;
  final @Nullable String preparedSql;

  private final Statement target;
  private @Nullable Execution latest;
  private @Nullable BoundedResultSet current;
  /** The latest execution, while the server may have more results of it to send. */
  private @Nullable Execution unfinished;

  BoundedStatement(BoundedConnection connection, Statement target, @Nullable String preparedSql) {
    super(target);
    this.connection = connection;
    this.loan = connection.loan;
    this.target = target;
    this.preparedSql = preparedSql;
  }

  final <T> T run(@Nullable String sql, SqlCall<T> call) throws SQLException {
    return start(Execution.of(loan, target, sql, false), call);
  }

  final <T> T batch(SqlCall<T> call) throws SQLException {
    try {
      return start(Execution.of(loan, target, preparedSql, true), call);
    } catch (SQLException failure) {
      // JDBC empties a batch that fails. One that we refused would be sent with the next.
      Watch.quietly(target::clearBatch);
      throw failure;
    }
  }

  private <T> T start(Execution execution, SqlCall<T> call) throws SQLException {
    endStream();
    latest = execution;
    T result = execution.run(call);
    if (execution.mayRunOn()) {
      unfinished = execution;
      connection.streaming.add(this);
    }
    return result;
  }

  final @Nullable ResultSet rows(@Nullable ResultSet rows) throws SQLException {
    if (rows == null) {
      return null;
    }
    if (current == null) { // DBCP2 wraps the same rows anew at each call.
      Cursor cursor = latest == null ? null : latest.cursor(rows);
      if (cursor != null) {
        connection.streaming.add(this);
      }
      current = new ResultSetProxy(rows, this, cursor);
    }
    return current;
  }

  /** A procedure's next result can take as long as a statement, and closes the current one. */
  final boolean nextResult(SqlCall<Boolean> call) throws SQLException {
    if (current != null) {
      current.endCursor();
    }
    current = null;
    Execution execution = unfinished;
    unfinished = null; // A failure is its last result.
    boolean more = execution == null ? call.run() : execution.follow(call);
    unfinished = execution;
    return more;
  }

  @Override
  public @Nullable ResultSet getGeneratedKeys() throws SQLException {
    ResultSet keys = target.getGeneratedKeys();
    return keys == null ? null : new ResultSetProxy(keys, this, null);
  }

  @Override
  public Connection getConnection() {
    return connection;
  }

  @Override
  public void close() throws SQLException {
    try (Statement closing = target) {
      endStream();
    } catch (SQLException failure) {
      if (!loan.isLost()) {
        throw failure;
      }
    }
  }

  final boolean isInCall() {
    BoundedResultSet rows = current;
    return rows != null && rows.isInCall();
  }

  final boolean isLate() {
    return latest != null && latest.deadline.isExpired();
  }

  /** Leaves nothing of the latest execution at the server, where the next call would meet it. */
  final void endStream() throws SQLException {
    BoundedResultSet rows = current;
    Execution execution = unfinished;
    current = null;
    unfinished = null;
    if (!connection.streaming.remove(this)) {
      return;
    }
    if (rows != null) {
      rows.closeCursor();
    }
    if (execution != null && !loan.isLost() && execution.mayHaveSeveralResults()) {
      execution.follow(this::skipResults);
    }
  }

  private boolean skipResults() throws SQLException {
    boolean more = !target.isClosed();
    while (more) {
      more = target.getMoreResults() || target.getUpdateCount() != -1;
    }
    return true;
  }
}
