package dev.patience.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.time.Duration;
import java.util.Map;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;
import org.postgresql.ds.PGSimpleDataSource;

/** What differs between the drivers that the demo carries. */
enum Driver {
  H2("H2", "jdbc:h2:tcp://", 9092, ";", ";") {
    @Override
    Map<String, String> connectTimeout(Duration timeout) {
      return Map.of("NETWORK_TIMEOUT", Long.toString(timeout.toMillis()));
    }

    @Override
    DataSource dataSource(String url, String user, String password) {
      JdbcDataSource source = new JdbcDataSource();
      source.setURL(url);
      source.setUser(user);
      source.setPassword(password);
      return source;
    }

    @Override
    String decode(String value) {
      return value;
    }
  },
  POSTGRESQL("PostgreSQL", "jdbc:postgresql://", 5432, "?", "&") {
    @Override
    Map<String, String> connectTimeout(Duration timeout) {
      // Its connectTimeout ends once TCP has connected, before the handshake.
      return Map.of("socketTimeout", Long.toString(timeout.toSeconds()));
    }

    @Override
    DataSource dataSource(String url, String user, String password) {
      PGSimpleDataSource source = new PGSimpleDataSource();
      source.setUrl(url);
      source.setUser(user);
      source.setPassword(password);
      return source;
    }

    @Override
    String decode(String value) {
      try {
        return URLDecoder.decode(value, UTF_8);
      } catch (IllegalArgumentException e) {
        throw new UnusableDatabase("write a % in the user or password as %25");
      }
    }
  };

  final String product;
  final String prefix;
  final int defaultPort;
  final String beforeSettings;
  final String betweenSettings;

  Driver(
      String product,
      String prefix,
      int defaultPort,
      String beforeSettings,
      String betweenSettings) {
    this.product = product;
    this.prefix = prefix;
    this.defaultPort = defaultPort;
    this.beforeSettings = beforeSettings;
    this.betweenSettings = betweenSettings;
  }

  /** The URL settings that end a silent handshake after this long. */
  abstract Map<String, String> connectTimeout(Duration timeout);

  abstract DataSource dataSource(String url, String user, String password);

  /** Reads the value of a URL setting. */
  abstract String decode(String value);

  String urlForm() {
    return prefix + "HOST[:PORT]/NAME" + beforeSettings + "user=USER";
  }
}
