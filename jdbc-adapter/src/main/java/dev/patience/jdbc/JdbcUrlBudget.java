package dev.patience.jdbc;

import dev.patience.Budgeted;
import dev.patience.WorstCase;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Objects;
import java.util.Properties;

/** Describes connecting by a JDBC URL, with nothing of Patience around it, for an audit. */
public final class JdbcUrlBudget {
  private JdbcUrlBudget() {}

  /** The driver's own parser reads the URL, so it must be on the class path. None is printed. */
  public static Budgeted of(String url) {
    return of(url, new Properties());
  }

  /** As {@link #of(String)}, with the properties that the driver is given beside the URL. */
  public static Budgeted of(String url, Properties properties) {
    Dialect driver = Dialect.ofUrl(Objects.requireNonNull(url, "url"));
    // Some parsers write into the properties that they are given.
    Properties all = (Properties) properties.clone();
    try {
      return driver.connecting(url, all).noting("This counts connecting, and no statement.");
    } catch (SQLException | RuntimeException refused) {
      return malformed();
    }
  }

  /** The driver's reason is left out, since it may quote the URL. */
  static WorstCase malformed() {
    return WorstCase.unknown("a URL or timeout that its driver does not accept");
  }

  static WorstCase failingOver() {
    return WorstCase.unknown("the driver's own failover or reconnecting");
  }

  /** No driver's connect timeout ends a handshake with a server that accepts and stays silent. */
  static WorstCase handshakes(int tries, WorstCase connect, WorstCase read) {
    Budgeted one = Budgeted.inSequence(connect, read);
    return Budgeted.inSequence(Collections.nCopies(tries, one).toArray(new Budgeted[0]))
        .worstCase()
        .noting("Only socketTimeout ends a silent handshake. It also cuts any slower query.");
  }
}
