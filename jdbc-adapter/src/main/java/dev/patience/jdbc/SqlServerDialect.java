package dev.patience.jdbc;

import com.microsoft.sqlserver.jdbc.SQLServerConnection;
import com.microsoft.sqlserver.jdbc.SQLServerDataSource;
import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import dev.patience.WorstCase;
import java.lang.reflect.InaccessibleObjectException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * SQL Server's driver. By default it reconnects a broken idle connection, with the socket timeout
 * that it keeps in a private field. So the handshake is bounded only where that can be set back.
 */
final class SqlServerDialect extends Dialect {
  private static final String TIMEOUT_OF_RECONNECTS = "socketTimeoutMilliseconds";

  static final Dialect INSTANCE = create();

  private static final String TIMEOUT = "socketTimeout";
  /** What a loginTimeout of 0 means. */
  private static final int DEFAULT_LOGIN_SECONDS = 15;

  private SqlServerDialect() {}

  private static Dialect create() {
    try {
      PrivateFields.open(SQLServerConnection.class, TIMEOUT_OF_RECONNECTS);
      return new SqlServerDialect();
    } catch (NoSuchFieldException | InaccessibleObjectException otherVersion) {
      return PLAIN;
    }
  }

  @Override
  Connection connect(Address address, int millis) throws SQLException {
    String setting = read(TIMEOUT, address.url, address.properties());
    if (!setting.matches("\\d{1,9}")) {
      return address.open(); // The driver judges it.
    }
    int users = Integer.parseInt(setting);
    Connection connection =
        openAndRestore(address.with(TIMEOUT, shorter(users, millis), ';'), users);
    try {
      PrivateFields.write(
          Wrappers.unwrap(connection, SQLServerConnection.class),
          SQLServerConnection.class,
          TIMEOUT_OF_RECONNECTS,
          users);
      return connection;
    } catch (SQLException failure) {
      Connector.discard(connection);
      throw failure;
    }
  }

  /** Connects through a copy, since some settings are objects, which an Address cannot carry. */
  @Override
  Connection connect(DataSource own, @Nullable Login login, int millis) throws SQLException {
    SQLServerDataSource users = (SQLServerDataSource) own;
    SQLServerDataSource copy = new SQLServerDataSource();
    copy.setURL((String) PrivateFields.read(users, SQLServerDataSource.class, "dataSourceURL"));
    Properties settings = settingsOf(copy);
    settings.putAll(settingsOf(users));
    Address.Opener opener =
        (url, bounded) -> {
          if (bounded.containsKey(TIMEOUT)) {
            settings.setProperty(TIMEOUT, bounded.getProperty(TIMEOUT)); // It wins over the URL's.
          }
          return Login.connect(copy, login);
        };
    return connect(new Address(users.getURL(), settings, opener), millis);
  }

  private static Properties settingsOf(SQLServerDataSource source) throws SQLException {
    return (Properties)
        Objects.requireNonNull(
            PrivateFields.read(source, SQLServerDataSource.class, "connectionProps"));
  }

  /** It retries by itself until loginTimeout, and a handshake that began by then runs on. */
  @Override
  WorstCase connecting(String url, Properties properties) throws SQLException {
    int login = Integer.parseInt(read("loginTimeout", url, properties));
    return JdbcUrlBudget.handshakes(
        1,
        WorstCase.timeout(
            "loginTimeout", login == 0 ? DEFAULT_LOGIN_SECONDS : login, TimeUnit.SECONDS),
        WorstCase.timeout(
            TIMEOUT, Integer.parseInt(read(TIMEOUT, url, properties)), TimeUnit.MILLISECONDS));
  }

  private static String read(String name, String url, Properties properties) throws SQLException {
    return Arrays.stream(new SQLServerDriver().getPropertyInfo(url, properties))
        .filter(property -> property.name.equals(name))
        .map(property -> property.value)
        .findFirst()
        .orElse("0");
  }
}
