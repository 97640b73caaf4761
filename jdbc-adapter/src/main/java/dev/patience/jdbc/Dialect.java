package dev.patience.jdbc;

import dev.patience.WorstCase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import javax.sql.DataSource;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * What plain JDBC offers for bounding a driver. Each subclass holds one driver's quirks, and is
 * loaded only when that driver is in use.
 */
class Dialect {
  static final Dialect PLAIN = new Dialect();

  static Dialect ofUrl(String url) {
    if (url.startsWith("jdbc:postgresql:") && isVisible("org.postgresql.Driver")) {
      return PostgresDialect.INSTANCE;
    }
    if (url.startsWith("jdbc:mariadb:") && isVisible("org.mariadb.jdbc.export.HaMode")) {
      return MariaDbDialect.INSTANCE;
    }
    if (url.startsWith("jdbc:mysql:") && isVisible("com.mysql.cj.conf.ConnectionUrl")) {
      return MySqlDialect.INSTANCE;
    }
    if (url.startsWith("jdbc:sqlserver:")
        && isVisible("com.microsoft.sqlserver.jdbc.SQLServerDriver")) {
      return SqlServerDialect.INSTANCE;
    }
    return url.startsWith("jdbc:h2:") && isVisible("org.h2.Driver") ? H2Dialect.INSTANCE : PLAIN;
  }

  /** Returns the dialect if this is a driver's own DataSource, which neither pools nor routes. */
  static @Nullable Dialect ofOwnDataSource(DataSource dataSource) {
    switch (dataSource.getClass().getName()) {
      case "org.postgresql.ds.PGSimpleDataSource":
        return ofUrl("jdbc:postgresql:");
      case "org.h2.jdbcx.JdbcDataSource":
        return ofUrl("jdbc:h2:");
      case "org.mariadb.jdbc.MariaDbDataSource":
        return ofUrl("jdbc:mariadb:");
      case "com.mysql.cj.jdbc.MysqlDataSource":
        return ofUrl("jdbc:mysql:");
      case "com.microsoft.sqlserver.jdbc.SQLServerDataSource":
        return ofUrl("jdbc:sqlserver:");
      default:
        return null;
    }
  }

  /** Connects with a handshake that gives up after that long, and the user's timeouts after it. */
  Connection connect(Address address, int millis) throws SQLException {
    return address.open();
  }

  /** As {@link #connect(Address, int)}, without changing the user's DataSource. */
  Connection connect(DataSource own, @Nullable Login login, int millis) throws SQLException {
    return Login.connect(own, login);
  }

  /**
   * Returns how long the driver alone can take to connect. The result quotes nothing of the URL.
   */
  WorstCase connecting(String url, Properties properties) throws SQLException {
    return WorstCase.unknown(
        "a driver that is not on the class path, or whose timeouts are not read");
  }

  /** Returns how long one read from the driver's connection may take. 0 is for ever. */
  int readTimeout(Connection physical) throws SQLException {
    return physical.getNetworkTimeout();
  }

  void setReadTimeout(Connection physical, int millis) throws SQLException {
    physical.setNetworkTimeout(Runnable::run, millis);
  }

  /** As isValid, where the read timeout has been set for it and must hold. */
  boolean isValidWithinReadTimeout(Connection physical, int seconds) throws SQLException {
    return physical.isValid(seconds);
  }

  /** Opens an address whose read timeout is the handshake's, and then sets the user's own. */
  final Connection openAndRestore(Address bounded, int usersMillis) throws SQLException {
    Connection connection = bounded.open();
    try {
      setReadTimeout(connection, usersMillis);
      return connection;
    } catch (SQLException | RuntimeException failure) {
      Connector.discard(connection);
      throw failure;
    }
  }

  /**
   * Bounds a handshake of MariaDB's or MySQL's driver. They reuse the settings for the connection
   * that cancels a query, so ours are never below a second.
   */
  static Address withTimeouts(Address address, int usersConnect, int usersSocket, int millis) {
    int ours = Math.max(1000, millis);
    return address
        .with("connectTimeout", shorter(usersConnect, ours), '&')
        .with("socketTimeout", shorter(usersSocket, ours), '&');
  }

  /** Returns the shorter timeout, where the user's may be 0 for none. */
  static int shorter(int users, int ours) {
    return users <= 0 ? ours : Math.min(users, ours);
  }

  private static boolean isVisible(String className) {
    return Dialect.class.getClassLoader().getResource(className.replace('.', '/') + ".class")
        != null;
  }
}
