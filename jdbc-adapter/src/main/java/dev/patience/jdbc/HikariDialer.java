package dev.patience.jdbc;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.util.DriverDataSource;
import com.zaxxer.hikari.util.PropertyElf;
import com.zaxxer.hikari.util.UtilityElf;
import java.sql.Connection;
import java.sql.SQLException;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.sql.DataSource;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Connects as Hikari would have, from its settings. Credentials are read afresh, as they rotate.
 */
final class HikariDialer implements Connector.Dialer {
  /** The DataSource that the user gave the pool, if any. */
  final @Nullable DataSource supplied;

  private final HikariConfig config;
  private @Nullable DataSource resolved;
  private volatile int loginTimeout;

  HikariDialer(HikariConfig config, @Nullable DataSource supplied) {
    this.config = config;
    this.supplied = supplied;
  }

  @Override
  public Connection dial(int millis) throws SQLException {
    String user = config.getUsername();
    String password = config.getPassword();
    Login login = user == null ? null : new Login(user, password);
    DataSource dataSource = dataSource();
    if (dataSource == null) {
      String driver = config.getDriverClassName();
      Address.Opener opener =
          (url, properties) ->
              Login.connect(new DriverDataSource(url, driver, properties, user, password), login);
      Address address = new Address(config.getJdbcUrl(), config.getDataSourceProperties(), opener);
      return dialect().connect(address, millis);
    }
    Dialect dialect = dialect();
    if (dialect == Dialect.PLAIN && loginTimeout > 0) {
      passLoginTimeout(dataSource);
    }
    return dialect.connect(dataSource, login, millis);
  }

  Dialect dialect() throws SQLException {
    DataSource dataSource = dataSource();
    Dialect dialect =
        dataSource == null
            ? Dialect.ofUrl(config.getJdbcUrl())
            : Dialect.ofOwnDataSource(dataSource);
    return dialect == null ? Dialect.PLAIN : dialect;
  }

  /** Where we cannot bound the handshake, Hikari's own try at it is the best that there is. */
  private void passLoginTimeout(DataSource dataSource) {
    try {
      dataSource.setLoginTimeout(loginTimeout);
    } catch (SQLException | UnsupportedOperationException refused) {
      // Hikari goes on without it too.
    }
  }

  int loginTimeout() {
    return loginTimeout;
  }

  void setLoginTimeout(int seconds) {
    loginTimeout = seconds;
  }

  /** Returns null where the pool connects by URL. */
  synchronized @Nullable DataSource dataSource() throws SQLException {
    if (resolved == null) {
      resolved = supplied != null ? supplied : fromSettings();
    }
    return resolved;
  }

  @SuppressWarnings("BanJNDI") // The name is the user's own setting, which Hikari would look up.
  private @Nullable DataSource fromSettings() throws SQLException {
    if (config.getDataSourceClassName() != null) {
      DataSource made =
          UtilityElf.createInstance(config.getDataSourceClassName(), DataSource.class);
      PropertyElf.setTargetFromProperties(made, config.getDataSourceProperties());
      return made;
    }
    if (config.getJdbcUrl() != null) {
      return null;
    }
    if (config.getDataSourceJNDI() == null) {
      throw new IllegalArgumentException(
          "Hikari needs a jdbcUrl, dataSource or dataSourceClassName");
    }
    try {
      return InitialContext.doLookup(config.getDataSourceJNDI());
    } catch (NamingException failure) {
      throw SqlErrors.rethrown(failure);
    }
  }
}
