package dev.patience.demo;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A JDBC URL, taken apart so that a proxy can stand in for its server. No message quotes it. */
final class JdbcUrl {
  private static final Pattern SERVER =
      Pattern.compile("(\\[[\\p{XDigit}:.]+]|[\\w.-]+)(?::(\\d{1,5}))?");
  private static final int HIGHEST_PORT = 65_535;

  final Driver driver;
  final String host;
  final int port;
  private final String database;
  private final Map<String, String> settings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  JdbcUrl(String typed) {
    String url = typed.strip();
    driver = driverFor(url);
    String[] pathAndSettings = split(url.substring(driver.prefix.length()), driver.beforeSettings);
    String[] serverAndDatabase = split(pathAndSettings[0], "/");
    if (pathAndSettings[0].contains("@")) {
      throw malformed("the user and password go after the database's name");
    }
    if (serverAndDatabase[0].contains(",")) {
      throw malformed("the proxy stands in front of one host, not several");
    }
    Matcher server = SERVER.matcher(serverAndDatabase[0]);
    if (!server.matches()) {
      throw malformed("cannot read the host and port");
    }
    host = server.group(1);
    port = server.group(2) == null ? driver.defaultPort : Integer.parseInt(server.group(2));
    if (port < 1 || port > HIGHEST_PORT) {
      throw malformed("the port must be from 1 to " + HIGHEST_PORT);
    }
    database = serverAndDatabase[1];
    if (!database.matches("[^?;&=]+")) {
      throw malformed("cannot read the database's name");
    }
    Pattern.compile(Pattern.quote(driver.betweenSettings))
        .splitAsStream(pathAndSettings[1])
        .filter(setting -> !setting.isBlank())
        .forEach(this::addSetting);
  }

  Optional<String> setting(String name) {
    return Optional.ofNullable(settings.get(name)).map(driver::decode);
  }

  /** The URL through a port of 127.0.0.1, without the user and password. */
  String through(int proxyPort, Map<String, String> overrides) {
    Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    all.putAll(overrides);
    settings.forEach(all::putIfAbsent);
    all.remove("user");
    all.remove("password");
    String tail =
        all.entrySet().stream()
            .map(setting -> setting.getKey() + "=" + setting.getValue())
            .collect(joining(driver.betweenSettings));
    String path = driver.prefix + "127.0.0.1:" + proxyPort + "/" + database;
    return tail.isEmpty() ? path : path + driver.beforeSettings + tail;
  }

  private void addSetting(String setting) {
    String[] nameAndValue = split(setting, "=");
    String name = nameAndValue[0].strip();
    // After a wrong separator the password is part of another value, which an error may quote.
    if (!name.equalsIgnoreCase("password")
        && nameAndValue[1].toLowerCase(Locale.ROOT).contains("password=")) {
      throw malformed("separate the settings with " + driver.betweenSettings);
    }
    if (name.matches("(?i)(pg)?(host|port)")) {
      throw malformed("a host or port among the settings would bypass the proxy");
    }
    settings.put(name, nameAndValue[1]);
  }

  private UnusableDatabase malformed(String why) {
    return new UnusableDatabase(why + ". Expected " + driver.urlForm());
  }

  private static Driver driverFor(String url) {
    for (Driver driver : Driver.values()) {
      if (url.regionMatches(true, 0, driver.prefix, 0, driver.prefix.length())) {
        return driver;
      }
    }
    throw new UnusableDatabase(
        "the demo needs a server that it has a driver for. Expected "
            + Arrays.stream(Driver.values()).map(Driver::urlForm).collect(joining(" or ")));
  }

  /** Cuts at the first separator. With none, the second part is empty. */
  private static String[] split(String text, String separator) {
    int at = text.indexOf(separator);
    return at < 0
        ? new String[] {text, ""}
        : new String[] {text.substring(0, at), text.substring(at + separator.length())};
  }
}
