package dev.patience.jdbc;

import dev.patience.Deadline;
import java.net.Socket;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.mariadb.jdbc.client.impl.MultiPrimaryClient;
import org.mariadb.jdbc.client.impl.StandardClient;
import org.mariadb.jdbc.client.result.Result;

/** MariaDB's driver. */
final class MariaDbBrake extends Brake {
  private static final Duration HEAD_START = Duration.ofMillis(10);

  private final org.mariadb.jdbc.Connection connection;

  MariaDbBrake(Connection physical) {
    super(physical);
    this.connection = (org.mariadb.jdbc.Connection) physical;
  }

  @Override
  void cancel(@Nullable Statement statement) throws SQLException {
    connection.cancelCurrentQuery();
  }

  /**
   * The driver's abort kills the session, which alone ends a batch. But it opens a connection for
   * that before it closes the socket, and so frees nobody on a dead link.
   */
  @Override
  void abort() throws SQLException {
    Deadline.after(HEAD_START).onExpiry(() -> Watch.quietly(this::resetSockets));
    connection.abort(Runnable::run);
  }

  @Override
  void sever() throws SQLException {
    Watch.quietly(this::resetSockets);
    connection.close();
  }

  @Override
  boolean hasAllRows(ResultSet rows) throws SQLException {
    return Wrappers.unwrap(rows, Result.class).loaded();
  }

  @Override
  List<Socket> sockets() throws SQLException {
    Object client = connection.getClient();
    if (client instanceof MultiPrimaryClient) {
      client = PrivateFields.read(client, MultiPrimaryClient.class, "currentClient");
    }
    Object socket =
        client == null ? null : PrivateFields.read(client, StandardClient.class, "socket");
    return socket == null ? List.of() : List.of((Socket) socket);
  }
}
