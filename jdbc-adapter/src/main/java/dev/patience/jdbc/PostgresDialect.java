package dev.patience.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import javax.sql.DataSource;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.postgresql.Driver;
import org.postgresql.PGProperty;
import org.postgresql.ds.PGSimpleDataSource;

/** pgjdbc. Its timeouts count whole seconds. */
final class PostgresDialect extends Dialect {
  static final Dialect INSTANCE = new PostgresDialect();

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
}
