package dev.patience.jdbc;

import java.io.IOException;
import java.net.Socket;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Stops work on one connection, from another thread. This class uses plain JDBC. Each subclass
 * holds one driver's quirks, and is loaded only when that driver is in use.
 */
class Brake {
  /** For the connection that carries a cancel, which a silent server would otherwise keep. */
  static final int KILL_TIMEOUT_MILLIS = 2000;

  private static final Map<Class<?>, Function<Connection, Brake>> BY_DRIVER = new LinkedHashMap<>();

  static {
    // Lambdas, since a reference to a constructor would load its class and the driver's.
    register("org.postgresql.core.BaseConnection", physical -> new PostgresBrake(physical));
    register("org.mariadb.jdbc.Connection", physical -> new MariaDbBrake(physical));
    register("com.mysql.cj.jdbc.JdbcConnection", physical -> new MySqlBrake(physical));
    if (Dialect.ofUrl("jdbc:h2:") != Dialect.PLAIN) {
      register("org.h2.jdbc.JdbcConnection", physical -> new H2Brake(physical));
    }
  }

  /** The driver's own connection, where we know the driver. */
  final Connection physical;

  Brake(Connection physical) {
    this.physical = physical;
  }

  static Brake of(Connection pooled) throws SQLException {
    for (Map.Entry<Class<?>, Function<Connection, Brake>> driver : BY_DRIVER.entrySet()) {
      if (Wrappers.leadsTo(pooled, driver.getKey())) {
        return driver.getValue().apply((Connection) Wrappers.unwrap(pooled, driver.getKey()));
      }
    }
    return new Brake(pooled);
  }

  /**
   * Returns what must follow this connection's close. A closed one hides its driver, so ask first.
   */
  static Runnable afterClosing(Connection connection) {
    try {
      Brake brake = of(connection);
      return () -> Watch.quietly(brake::closeLeftovers);
    } catch (SQLException | RuntimeException closedOrForeign) {
      return () -> {};
    }
  }

  /** Asks the server to stop what is running, and returns once it has heard. May block. */
  void cancel(@Nullable Statement statement) throws SQLException {
    if (statement != null) {
      statement.cancel();
    }
  }

  /** Frees a thread that is blocked on the connection, at the cost of the connection. May block. */
  void abort() throws SQLException {
    sever();
  }

  /** Closes the connection at once, even if its link is dead. */
  void sever() throws SQLException {
    Watch.quietly(this::resetSockets);
    physical.abort(Runnable::run);
  }

  void closeLeftovers() throws SQLException {}

  /** Returns whether reading these rows may wait for the server. */
  boolean streams(Statement statement, ResultSet rows, boolean autoCommit) throws SQLException {
    return streamsResults(statement);
  }

  /** Returns whether a statement's call returns before the server has finished it. */
  boolean streamsResults(Statement statement) throws SQLException {
    return statement.getFetchSize() != 0;
  }

  /** Returns whether rows that could have been streamed are all in memory by now. */
  boolean hasAllRows(ResultSet rows) throws SQLException {
    return false;
  }

  boolean preparesLocally() {
    return false;
  }

  boolean commitsAtDdl() {
    return true;
  }

  /** Returns whether these cancels, though heard, could still stop a later statement. */
  boolean cancelMayLinger(int cancels, @Nullable Throwable failure) {
    return false;
  }

  List<Socket> sockets() throws SQLException, IOException {
    return List.of();
  }

  /** Closing a TLS socket would otherwise wait for a blocked write, to say goodbye after it. */
  final void resetSockets() throws SQLException {
    try {
      for (Socket socket : sockets()) {
        try (socket) {
          if (!socket.isClosed()) {
            socket.setSoLinger(true, 0);
          }
        }
      }
    } catch (IOException failure) {
      throw SqlErrors.rethrown(failure);
    }
  }

  private static void register(String connectionClass, Function<Connection, Brake> brake) {
    try {
      BY_DRIVER.put(Class.forName(connectionClass, false, Brake.class.getClassLoader()), brake);
    } catch (ClassNotFoundException absent) {
      // Then no connection is that driver's.
    }
  }
}
