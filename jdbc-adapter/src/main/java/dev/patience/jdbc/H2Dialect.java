package dev.patience.jdbc;

import java.io.IOException;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import javax.sql.DataSource;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.h2.engine.Constants;
import org.h2.engine.SessionRemote;
import org.h2.jdbc.JdbcConnection;
import org.h2.jdbcx.JdbcDataSource;
import org.h2.value.Transfer;

/**
 * H2. Its setNetworkTimeout does nothing, and its NETWORK_TIMEOUT setting lasts for the life of the
 * connection. So timeouts are changed on the socket, which only a private field leads to.
 */
final class H2Dialect extends Dialect {
  /** H2 1 lacks both the setting and the classes that are used here. */
  static final Dialect INSTANCE = Constants.FULL_VERSION.startsWith("1.") ? PLAIN : new H2Dialect();

  private static final String TIMEOUT = "NETWORK_TIMEOUT";

  private H2Dialect() {}

  @Override
  Connection connect(Address address, int millis) throws SQLException {
    boolean remote = address.url.matches("(?s)jdbc:h2:(tcp|ssl):.*");
    // Reconnecting would bring the handshake's timeout back, to cut a later query.
    if (!remote || address.setting("AUTO_RECONNECT", ';') != null) {
      return address.open();
    }
    String setting = address.setting(TIMEOUT, ';');
    int users = setting == null ? 0 : Integer.parseInt(setting.trim());
    return openAndRestore(address.with(TIMEOUT, shorter(users, millis), ';'), users);
  }

  @Override
  Connection connect(DataSource own, @Nullable Login login, int millis) throws SQLException {
    JdbcDataSource source = (JdbcDataSource) own;
    Login as = login != null ? login : new Login(source.getUser(), source.getPassword());
    // As the DataSource does, which works where DriverManager has not found the driver.
    Address.Opener opener =
        (url, settings) -> new JdbcConnection(url, settings, as.user, as.password, false);
    return connect(new Address(source.getURL(), new Properties(), opener), millis);
  }

  @Override
  int readTimeout(Connection physical) throws SQLException {
    try {
      List<Socket> sockets = sockets(physical);
      return sockets.isEmpty() ? 0 : sockets.get(0).getSoTimeout();
    } catch (IOException failure) {
      throw SqlErrors.rethrown(failure);
    }
  }

  @Override
  void setReadTimeout(Connection physical, int millis) throws SQLException {
    try {
      for (Socket socket : sockets(physical)) {
        socket.setSoTimeout(millis);
      }
    } catch (IOException failure) {
      throw SqlErrors.rethrown(failure);
    }
  }

  /** Returns no socket for an embedded database, and one for each server of a cluster. */
  static List<Socket> sockets(Connection physical) throws SQLException {
    Object session = Wrappers.unwrap(physical, JdbcConnection.class).getSession();
    List<Socket> sockets = new ArrayList<>();
    if (session instanceof SessionRemote) {
      List<?> transfers =
          (List<?>) PrivateFields.read(session, SessionRemote.class, "transferList");
      for (Object transfer : transfers == null ? List.of() : transfers) {
        sockets.add(((Transfer) transfer).getSocket());
      }
    }
    return sockets;
  }
}
