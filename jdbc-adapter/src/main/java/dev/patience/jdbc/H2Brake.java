package dev.patience.jdbc;

import java.net.Socket;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.h2.api.ErrorCode;
import org.h2.jdbc.JdbcResultSet;
import org.h2.result.ResultInterface;
import org.h2.result.ResultRemote;

/** H2, whose abort does nothing. */
final class H2Brake extends Brake {
  H2Brake(Connection physical) {
    super(physical);
  }

  @Override
  void sever() throws SQLException {
    Watch.quietly(this::resetSockets);
    physical.close();
  }

  @Override
  boolean streams(Statement statement, ResultSet rows, boolean autoCommit) throws SQLException {
    ResultInterface result = Wrappers.unwrap(rows, JdbcResultSet.class).getResult();
    return result != null
        && (result.isLazy()
            || (result instanceof ResultRemote && result.getRowCount() > result.getFetchSize()));
  }

  /** A cancel is a flag on the cached command, and stays until some run of that SQL trips on it. */
  @Override
  boolean cancelMayLinger(int cancels, @Nullable Throwable failure) {
    return cancels > 1
        || !(failure instanceof SQLException)
        || ((SQLException) failure).getErrorCode() != ErrorCode.STATEMENT_WAS_CANCELED;
  }

  @Override
  boolean streamsResults(Statement statement) {
    return false;
  }

  @Override
  List<Socket> sockets() throws SQLException {
    return H2Dialect.sockets(physical);
  }
}
