package dev.patience.jdbc;

import com.microsoft.sqlserver.jdbc.SQLServerConnection;
import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import dev.patience.WorstCase;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Properties;
import java.util.concurrent.TimeUnit;

/**
 * SQL Server's driver. By default it reconnects a broken idle connection, with the socket timeout
 * that it keeps in a private field. So the handshake is bounded only where that can be set back.
 */
final class SqlServerDialect extends Dialect {
  static final Dialect INSTANCE = create();

  private static final String TIMEOUT = "socketTimeout";
  /** What a loginTimeout of 0 means. */
  private static final int DEFAULT_LOGIN_SECONDS = 15;

  private final Field timeoutOfReconnects;

  private SqlServerDialect(Field timeoutOfReconnects) {
    this.timeoutOfReconnects = timeoutOfReconnects;
  }

  private static Dialect create() {
    try {
      Field field = SQLServerConnection.class.getDeclaredField("socketTimeoutMilliseconds");
      field.setAccessible(true);
      return new SqlServerDialect(field);
    } catch (NoSuchFieldException | InaccessibleObjectException onModulePath) {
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
      timeoutOfReconnects.setInt(Wrappers.unwrap(connection, SQLServerConnection.class), users);
      return connection;
    } catch (IllegalAccessException | SQLException failure) {
      Connector.discard(connection);
      throw SqlErrors.rethrown(failure);
    }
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
