package dev.patience.rig;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** A throwaway database server on 127.0.0.1. Its user may do anything, given the password. */
public interface Database extends AutoCloseable {
  /** The server's own port, to put a {@link FaultProxy} in front of. */
  int port();

  /** The JDBC URL of the database through a port, usually a proxy's. It holds no credentials. */
  String url(int port);

  /** The same for a database of another name, which need not exist. */
  String url(int port, String database);

  /** The user to log in as. */
  String user();

  /** That user's password, which is random. */
  String password();

  /** Connects straight to the server, past any proxy. */
  default Connection connect() throws SQLException {
    return DriverManager.getConnection(url(port()), user(), password());
  }

  /** Stops the server and discards its data. Closing twice does nothing. */
  @Override
  void close();
}
