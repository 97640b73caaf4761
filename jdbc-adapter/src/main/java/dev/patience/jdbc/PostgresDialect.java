package dev.patience.jdbc;

import dev.patience.Budgeted;
import dev.patience.WorstCase;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.postgresql.Driver;
import org.postgresql.PGProperty;
import org.postgresql.ds.PGSimpleDataSource;

/** pgjdbc. Its timeouts count whole seconds. */
final class PostgresDialect extends Dialect {
  static final Dialect INSTANCE = new PostgresDialect();

  private static final String HOST = "(\\[[\\w:.%]*]|[\\w.-]*)(:\\d{1,5})?";
  private static final Pattern SAFE_TO_PARSE =
      Pattern.compile("(?s)jdbc:postgresql:((?!//).*|//((" + HOST + ",?){1,64}+/[^/?]*)?(\\?.*)?)");

  private PostgresDialect() {}

  /** Only socketTimeout ends a silent handshake: loginTimeout leaks its thread and socket. */
  @Override
  Connection connect(Address address, int millis) throws SQLException {
    Properties settings = Driver.parseURL(address.url, address.properties());
    if (settings == null) {
      return address.open(); // The driver says what is wrong with the URL.
    }
    int seconds = Math.min((millis - 1) / 1000 + 1, Integer.MAX_VALUE / 1000);
    int connectTimeout = PGProperty.CONNECT_TIMEOUT.getInt(settings);
    int socketTimeout = Math.max(0, PGProperty.SOCKET_TIMEOUT.getInt(settings));
    return openAndRestore(
        address
            .with("connectTimeout", shorter(connectTimeout, seconds), '&')
            .with("socketTimeout", shorter(socketTimeout, seconds), '&'),
        (int) Math.min(Integer.MAX_VALUE, socketTimeout * 1000L));
  }

  @Override
  Connection connect(DataSource own, @Nullable Login login, int millis) throws SQLException {
    PGSimpleDataSource source = (PGSimpleDataSource) own;
    Login as = login != null ? login : new Login(source.getUser(), source.getPassword());
    return connect(Address.of(source.getUrl(), as), millis);
  }

  @Override
  WorstCase connecting(String url, Properties properties) throws SQLException {
    // The parser logs a URL, port or service name that it refuses, and any may hold a password.
    boolean safe = SAFE_TO_PARSE.matcher(url).matches() && !url.contains("service=");
    Properties settings = safe ? Driver.parseURL(url, properties) : null;
    if (settings == null) {
      return JdbcUrlBudget.malformed();
    }
    long loginMillis = (long) (Float.parseFloat(PGProperty.LOGIN_TIMEOUT.get(settings)) * 1000);
    if (loginMillis > 0) {
      return loginMillis % 1000 == 0
          ? WorstCase.timeout("loginTimeout", loginMillis / 1000, TimeUnit.SECONDS)
          : Budgeted.timeout("loginTimeout", Duration.ofMillis(loginMillis)).worstCase();
    }
    int hosts = PGProperty.PG_HOST.get(settings).split(",").length;
    // It looks for the kind of server that it prefers, and then for any.
    int rounds = PGProperty.TARGET_SERVER_TYPE.get(settings).startsWith("prefer") ? 2 : 1;
    return JdbcUrlBudget.handshakes(
        hosts * rounds,
        seconds(PGProperty.CONNECT_TIMEOUT, settings),
        seconds(PGProperty.SOCKET_TIMEOUT, settings));
  }

  private static WorstCase seconds(PGProperty timeout, Properties settings) throws SQLException {
    return WorstCase.timeout(timeout.getName(), timeout.getInt(settings), TimeUnit.SECONDS);
  }
}
