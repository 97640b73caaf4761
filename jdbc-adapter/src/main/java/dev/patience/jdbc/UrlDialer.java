package dev.patience.jdbc;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Connects from the settings of DBCP2 or Tomcat's pool, with a handshake that is bounded. */
final class UrlDialer {
  private UrlDialer() {}

  /** Finds the driver as those pools do: by its name, or else by the URL. */
  static Driver driver(String url, @Nullable String className, @Nullable ClassLoader loader)
      throws SQLException {
    if (className == null) {
      return DriverManager.getDriver(url);
    }
    ClassLoader chosen = loader != null ? loader : Thread.currentThread().getContextClassLoader();
    try {
      return Class.forName(className, true, chosen)
          .asSubclass(Driver.class)
          .getDeclaredConstructor()
          .newInstance();
    } catch (ReflectiveOperationException failure) {
      throw SqlErrors.rethrown(failure);
    }
  }

  static Connection dial(
      Driver driver, String url, @Nullable Properties settings, Login login, int millis)
      throws SQLException {
    if (!driver.acceptsURL(url)) {
      throw new SQLException(driver.getClass().getName() + " does not accept the pool's URL");
    }
    Properties all = new Properties();
    if (settings != null) {
      all.putAll(settings);
    }
    all.putAll(Address.of(url, login).properties());
    return Dialect.ofUrl(url).connect(new Address(url, all, driver::connect), millis);
  }
}
