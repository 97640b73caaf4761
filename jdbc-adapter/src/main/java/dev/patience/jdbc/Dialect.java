package dev.patience.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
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
    return url.startsWith("jdbc:h2:") && isVisible("org.h2.Driver") ? H2Dialect.INSTANCE : PLAIN;
  }

  /** Returns the dialect if this is a driver's own DataSource, which neither pools nor routes. */
  static @Nullable Dialect ofOwnDataSource(DataSource dataSource) {
    switch (dataSource.getClass().getName()) {
      case "org.postgresql.ds.PGSimpleDataSource":
        return ofUrl("jdbc:postgresql:");
      case "org.h2.jdbcx.JdbcDataSource":
        return ofUrl("jdbc:h2:");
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

  /** Returns how long one read from the driver's connection may take. 0 is for ever. */
  int readTimeout(Connection physical) throws SQLException {
    return physical.getNetworkTimeout();
  }

  void setReadTimeout(Connection physical, int millis) throws SQLException {
    physical.setNetworkTimeout(Runnable::run, millis);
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

  /** Returns the shorter timeout, where the user's may be 0 for none. */
  static int shorter(int users, int ours) {
    return users <= 0 ? ours : Math.min(users, ours);
  }

  private static boolean isVisible(String className) {
    return Dialect.class.getClassLoader().getResource(className.replace('.', '/') + ".class")
        != null;
  }
}
