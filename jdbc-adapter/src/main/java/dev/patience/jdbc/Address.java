package dev.patience.jdbc;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;
import java.util.regex.Pattern;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A JDBC URL with its properties, and the way to open it. Immutable. */
final class Address {
  final String url;
  private final Properties properties;
  private final Opener opener;

  Address(String url, Properties properties, Opener opener) {
    this.url = url;
    this.properties = properties;
    this.opener = opener;
  }

  static Address of(String url, Login login) {
    Properties properties = new Properties();
    if (login.user != null) {
      properties.setProperty("user", login.user);
    }
    if (login.password != null) {
      properties.setProperty("password", login.password);
    }
    return new Address(url, properties, DriverManager::getConnection);
  }

  /** Returns a copy of the properties, all as text. */
  Properties properties() {
    Properties copy = new Properties();
    properties.forEach((key, value) -> copy.setProperty(key.toString(), value.toString()));
    return copy;
  }

  /** Returns a setting, whose name may be in any case. The URL's wins. */
  @Nullable String setting(String name, char separator) {
    return inUrl(name, separator)
        .matcher(url)
        .results()
        .map(found -> found.group(1))
        .reduce((earlier, later) -> later)
        .or(
            () ->
                properties.entrySet().stream()
                    .filter(entry -> entry.getKey().toString().equalsIgnoreCase(name))
                    .map(entry -> entry.getValue().toString())
                    .findFirst())
        .orElse(null);
  }

  /**
   * Replaces a setting. It becomes a property, so that the URL in the metadata does not show it.
   */
  Address with(String name, int value, char separator) {
    Properties changed = properties();
    changed.keySet().removeIf(key -> key.toString().equalsIgnoreCase(name));
    changed.setProperty(name, Integer.toString(value));
    return new Address(inUrl(name, separator).matcher(url).replaceAll(""), changed, opener);
  }

  Connection open() throws SQLException {
    return opener.open(url, properties());
  }

  private static Pattern inUrl(String name, char separator) {
    String before = separator == '&' ? "?&" : String.valueOf(separator);
    return Pattern.compile(
        String.format("(?i)(?<=[%s])%s=([^%3$s]*)%3$s?", before, name, separator));
  }

  /** Opens a connection, as a driver does. */
  interface Opener {
    Connection open(String url, Properties properties) throws SQLException;
  }
}
