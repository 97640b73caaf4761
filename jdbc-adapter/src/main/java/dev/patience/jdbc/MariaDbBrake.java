package dev.patience.jdbc;

import java.io.IOException;
import java.net.Socket;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.mariadb.jdbc.client.impl.MultiPrimaryClient;
import org.mariadb.jdbc.client.impl.StandardClient;
import org.mariadb.jdbc.client.result.Result;
import org.mariadb.jdbc.client.socket.Writer;
import org.mariadb.jdbc.message.ClientMessage;

/** MariaDB's driver. */
final class MariaDbBrake extends Brake {
  /** On the module path the driver hides the class that holds its socket. */
  private static final boolean SOCKET_IN_REACH =
      Writer.class
          .getModule()
          .isOpen("org.mariadb.jdbc.client.impl", MariaDbBrake.class.getModule());

  private final org.mariadb.jdbc.Connection connection;

  MariaDbBrake(Connection physical) {
    super(physical);
    this.connection = (org.mariadb.jdbc.Connection) physical;
  }

  @Override
  void cancel(@Nullable Statement statement) throws SQLException {
    new MariaDbSession(connection).kill("QUERY");
  }

  /**
   * Only killing the session ends a batch. The driver's abort does that before it closes the
   * socket, and so frees nobody on a dead link.
   */
  @Override
  void abort() throws SQLException {
    MariaDbSession session = new MariaDbSession(connection);
    Watch.quietly(this::sever);
    session.kill("CONNECTION");
  }

  @Override
  void sever() throws SQLException {
    Watch.quietly(linkCloser());
    connection.close();
  }

  /**
   * Where the socket is hidden, closing the stream that writes to it closes it too. The driver
   * hands that stream to any message that it is asked to send, until it has been aborted.
   */
  private SqlCall.Action linkCloser() {
    if (SOCKET_IN_REACH) {
      return this::resetSockets;
    }
    List<Writer> streams = new ArrayList<>();
    ClientMessage unsent =
        (writer, context) -> {
          streams.add(writer);
          throw new SQLException("Not sent, so that the driver does not wait for an answer");
        };
    Watch.quietly(() -> connection.getClient().execute(unsent, false));
    return () -> {
      try {
        for (Writer stream : streams) {
          stream.close();
        }
      } catch (IOException failure) {
        throw SqlErrors.rethrown(failure);
      }
    };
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
