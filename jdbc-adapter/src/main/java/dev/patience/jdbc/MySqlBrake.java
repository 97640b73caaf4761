package dev.patience.jdbc;

import com.mysql.cj.NativeSession;
import com.mysql.cj.conf.HostInfo;
import com.mysql.cj.jdbc.ConnectionImpl;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.result.ResultSetImpl;
import java.io.IOException;
import java.net.Socket;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.checkerframework.checker.nullness.qual.Nullable;

/** MySQL's driver. */
final class MySqlBrake extends Brake {
  /** Read beforehand, since a connection to several hosts is locked while it runs a statement. */
  private final NativeSession session;

  MySqlBrake(Connection physical) {
    super(physical);
    this.session = (NativeSession) ((JdbcConnection) physical).getSession();
  }

  /** Statement.cancel misses streamed rows, and reports a write that committed as cancelled. */
  @Override
  void cancel(@Nullable Statement statement) throws SQLException {
    kill("KILL QUERY ");
  }

  /** A batch goes on after a cancel, so the session is killed too. */
  @Override
  void abort() throws SQLException {
    Watch.quietly(this::sever);
    kill("KILL ");
  }

  private void kill(String command) throws SQLException {
    try (Connection side = ConnectionImpl.getInstance(withTimeouts(session.getHostInfo()));
        Statement statement = side.createStatement()) {
      statement.execute(command + session.getThreadId());
    }
  }

  private static HostInfo withTimeouts(HostInfo host) {
    Map<String, String> settings = new HashMap<>(host.getHostProperties());
    settings.put("connectTimeout", Integer.toString(KILL_TIMEOUT_MILLIS));
    settings.put("socketTimeout", Integer.toString(KILL_TIMEOUT_MILLIS));
    return new HostInfo(
        host::getDatabaseUrl,
        host.getHost(),
        host.getPort(),
        host.getUser(),
        host.getPassword(),
        settings);
  }

  @Override
  boolean hasAllRows(ResultSet rows) throws SQLException {
    return !Wrappers.unwrap(rows, ResultSetImpl.class).getRows().isDynamic();
  }

  @Override
  List<Socket> sockets() throws IOException {
    Socket socket = session.getProtocol().getSocketConnection().getMysqlSocket();
    return socket == null ? List.of() : List.of(socket);
  }
}
