package dev.patience.jdbc;

import java.lang.reflect.InaccessibleObjectException;
import java.sql.SQLException;
import java.util.concurrent.locks.ReentrantLock;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.Connection;
import org.mariadb.jdbc.Driver;
import org.mariadb.jdbc.HostAddress;
import org.mariadb.jdbc.client.Client;
import org.mariadb.jdbc.client.impl.StandardClient;
import org.mariadb.jdbc.message.client.QueryPacket;

/**
 * The server's end of a connection of MariaDB's driver. The driver would send its KILL with the
 * user's read timeout, and by default there is none.
 */
final class MariaDbSession {
  private final Configuration settings;
  private final @Nullable HostAddress host;
  private final long id;

  /** Reads all at once, since a failover moves the connection to another session. */
  MariaDbSession(Connection connection) {
    this.settings = connection.getContext().getConf();
    this.host = connection.getClient().getHostAddress();
    this.id = connection.getThreadId();
  }

  void kill(String what) throws SQLException {
    String command = "KILL " + what + " " + id;
    Configuration copy = withLogin(settings).connectTimeout(Brake.KILL_TIMEOUT_MILLIS);
    try {
      PrivateFields.write(copy, Configuration.class, "socketTimeout", Brake.KILL_TIMEOUT_MILLIS);
      try (Client side = new StandardClient(copy, host, new ReentrantLock(), true)) {
        side.execute(new QueryPacket(command), false);
      }
    } catch (InaccessibleObjectException | IllegalAccessError onModulePath) {
      try (Connection side = Driver.connect(withLogin(Configuration.parse(url())));
          java.sql.Statement statement = side.createStatement()) {
        statement.execute(command);
      }
    }
  }

  /** The driver prints its settings as a URL. Of two values for one, the later counts. */
  private String url() {
    return String.format(
        "jdbc:mariadb://%s/?%s&initSql=&connectTimeout=%s&socketTimeout=%3$s",
        host == null ? "" : host,
        settings.initialUrl().replaceFirst("[^?]*\\??", ""),
        Brake.KILL_TIMEOUT_MILLIS);
  }

  private Configuration withLogin(Configuration other) {
    return other.clone(settings.user(), settings.password());
  }
}
