package dev.patience.demo;

import com.zaxxer.hikari.HikariConfig;
import dev.patience.rig.Database;
import dev.patience.rig.FaultProxy;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import javax.sql.DataSource;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The database that the demo runs against, and the ways to reach it through a proxy. */
final class Target {
  private static final Duration FIRST_CONTACT = Duration.ofSeconds(10);

  private final JdbcUrl url;
  private final String user;
  private final String password;
  private final @Nullable Database embedded;

  private Target(JdbcUrl url, String user, String password, @Nullable Database embedded) {
    this.url = url;
    this.user = user;
    this.password = password;
    this.embedded = embedded;
  }

  static Target embedded(Database database) {
    JdbcUrl url = new JdbcUrl(database.url(database.port()));
    return new Target(url, database.user(), database.password(), database);
  }

  static Target parse(String typed, @Nullable String fallbackPassword) {
    JdbcUrl url = new JdbcUrl(typed);
    String user =
        url.setting("user")
            .orElseThrow(
                () -> new UnusableDatabase("no user is named. Expected " + url.driver.urlForm()));
    String password =
        url.setting("password").orElse(Objects.requireNonNullElse(fallbackPassword, ""));
    return new Target(url, user, password, null);
  }

  /** All the work that the demo's dashboard does. */
  static void query(DataSource source) throws SQLException {
    try (Connection connection = source.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute("SELECT 1");
    }
  }

  /** Empty for the user's own database, where failed logins could lock an account. */
  Optional<Target> withWrongPassword() {
    return Optional.ofNullable(embedded).map(db -> new Target(url, user, "wrong", db));
  }

  /** Empty for the user's own server, which might create the database. */
  Optional<Target> withUnknownDatabase() {
    return Optional.ofNullable(embedded)
        .map(db -> new Target(new JdbcUrl(db.url(db.port(), "unknown")), user, password, db));
  }

  /** H2 2.1 closes the socket after a refused handshake, but not after one that timed out. */
  boolean driverLeavesSocketsOpen() {
    return url.driver == Driver.H2;
  }

  FaultProxy newProxy() {
    return FaultProxy.to(address());
  }

  DataSource driversDataSource(FaultProxy proxy) {
    return url.driver.dataSource(url.through(proxy.port(), Map.of()), user, password);
  }

  /** A pool that holds no connection until it is asked for one. */
  HikariConfig coldPool(FaultProxy proxy) {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(url.through(proxy.port(), Map.of()));
    config.setUsername(user);
    config.setPassword(password);
    config.setMinimumIdle(0);
    return config;
  }

  /** The same, with one timeout for both the pool and the driver. */
  HikariConfig coldPool(FaultProxy proxy, Duration connectTimeout) {
    HikariConfig config = coldPool(proxy);
    config.setJdbcUrl(urlWithTimeout(proxy, connectTimeout));
    config.setConnectionTimeout(connectTimeout.toMillis());
    return config;
  }

  /** Makes sure that a failure in a scene is the demo's own doing. */
  void checkReachable() {
    // Through the proxy, every network problem would look like a reset.
    try (Socket socket = new Socket()) {
      socket.connect(address(), (int) FIRST_CONTACT.toMillis());
    } catch (IOException e) {
      throw new UnusableDatabase("cannot reach " + this + ": " + e);
    }
    try (FaultProxy proxy = newProxy()) {
      query(url.driver.dataSource(urlWithTimeout(proxy, FIRST_CONTACT), user, password));
    } catch (SQLException | IllegalArgumentException e) {
      throw new UnusableDatabase("cannot log in to " + this + ": " + describe(e));
    }
  }

  /** A failure's message, fit to print. Drivers quote URLs, whose settings may be secret. */
  String describe(Throwable failure) {
    String message = String.valueOf(failure.getMessage()).replaceAll("jdbc:\\S+", "(the URL)");
    return Terminal.printable(password.isEmpty() ? message : message.replace(password, "***"));
  }

  @Override
  public String toString() {
    return embedded != null
        ? "embedded " + url.driver.product + " over TCP"
        : url.driver.product + " at " + url.host + ":" + url.port;
  }

  private String urlWithTimeout(FaultProxy proxy, Duration connectTimeout) {
    return url.through(proxy.port(), url.driver.connectTimeout(connectTimeout));
  }

  private InetSocketAddress address() {
    return new InetSocketAddress(url.host, url.port);
  }
}
