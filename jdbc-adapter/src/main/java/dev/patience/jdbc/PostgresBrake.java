package dev.patience.jdbc;

import java.net.Socket;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.PGStream;
import org.postgresql.core.QueryExecutorBase;
import org.postgresql.jdbc.PgResultSet;

/** pgjdbc. */
final class PostgresBrake extends Brake {
  private final BaseConnection connection;

  PostgresBrake(Connection physical) {
    super(physical);
    this.connection = (BaseConnection) physical;
  }

  /** Statement.cancel would pin the query's thread on a dead link, and misses a cursor's fetch. */
  @Override
  void cancel(@Nullable Statement statement) throws SQLException {
    connection.cancelQuery();
  }

  /** If its farewell cannot be sent, the driver leaves the socket to the garbage collector. */
  @Override
  void closeLeftovers() throws SQLException {
    if (connection.isClosed()) {
      resetSockets();
    }
  }

  @Override
  boolean streams(Statement statement, ResultSet rows, boolean autoCommit) throws SQLException {
    return !autoCommit && statement.getFetchSize() > 0;
  }

  @Override
  boolean hasAllRows(ResultSet rows) throws SQLException {
    return PrivateFields.read(Wrappers.unwrap(rows, PgResultSet.class), PgResultSet.class, "cursor")
        == null;
  }

  @Override
  boolean preparesLocally() {
    return true;
  }

  @Override
  boolean commitsAtDdl() {
    return false;
  }

  @Override
  boolean streamsResults(Statement statement) {
    return false;
  }

  @Override
  List<Socket> sockets() throws SQLException {
    PGStream stream =
        (PGStream)
            PrivateFields.read(connection.getQueryExecutor(), QueryExecutorBase.class, "pgStream");
    return stream == null ? List.of() : List.of(stream.getSocket());
  }
}
