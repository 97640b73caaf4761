package dev.patience.jdbc;

import dev.patience.WorstCase;
import java.lang.reflect.InaccessibleObjectException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.Driver;
import org.mariadb.jdbc.MariaDbDataSource;
import org.mariadb.jdbc.export.HaMode;

/** MariaDB's driver, from version 3. */
final class MariaDbDialect extends Dialect {
  static final Dialect INSTANCE = new MariaDbDialect();

  private MariaDbDialect() {}

  @Override
  Connection connect(Address address, int millis) throws SQLException {
    Configuration users = Configuration.parse(address.url, address.properties());
    // Failing over opens new sockets with the handshake's timeout, which could cut a later query.
    // The driver's own pool would be made anew for each value of that timeout.
    if (users == null || users.haMode() != HaMode.NONE || users.pool()) {
      return address.open();
    }
    return openAndRestore(
        withTimeouts(address, users.connectTimeout(), users.socketTimeout(), millis),
        users.socketTimeout());
  }

  /** The DataSource has no getter for its password, and masks the one in its URL. */
  @Override
  Connection connect(DataSource own, @Nullable Login login, int millis) throws SQLException {
    String url;
    Login as;
    Object loginTimeout;
    try {
      url = (String) read(own, "url");
      as =
          login != null
              ? login
              : new Login((String) read(own, "user"), (String) read(own, "password"));
      loginTimeout = read(own, "loginTimeout");
    } catch (SQLException | InaccessibleObjectException onModulePath) {
      return Login.connect(own, login);
    }
    if (url == null) {
      return Login.connect(own, login); // The driver says what is missing.
    }
    boolean replacesUrls = login != null || as.user != null || as.password != null;
    Address address =
        new Address(
            url,
            new Properties(),
            (bounded, properties) -> {
              Configuration settings = Configuration.parse(bounded, properties);
              return Driver.connect(replacesUrls ? settings.clone(as.user, as.password) : settings);
            });
    return connect(
        loginTimeout == null
            ? address
            : address.with("connectTimeout", (Integer) loginTimeout * 1000, '&'),
        millis);
  }

  @Override
  WorstCase connecting(String url, Properties properties) throws SQLException {
    Configuration users = Configuration.parse(url, properties);
    if (users == null) {
      return JdbcUrlBudget.malformed();
    }
    if (users.haMode() != HaMode.NONE) {
      return JdbcUrlBudget.failingOver();
    }
    return JdbcUrlBudget.handshakes(
        Math.max(1, users.addresses().size()),
        WorstCase.timeout("connectTimeout", users.connectTimeout(), TimeUnit.MILLISECONDS),
        WorstCase.timeout("socketTimeout", users.socketTimeout(), TimeUnit.MILLISECONDS));
  }

  private static @Nullable Object read(DataSource own, String name) throws SQLException {
    return PrivateFields.read(own, MariaDbDataSource.class, name);
  }
}
