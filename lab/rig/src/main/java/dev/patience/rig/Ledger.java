package dev.patience.rig;

import dev.patience.rig.Transfer.Limiter;
import dev.patience.rig.Transfer.Outcome;
import dev.patience.rig.Transfer.Style;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import javax.sql.DataSource;

/**
 * Makes transfers on PostgreSQL or MariaDB, remembers what each caller was told, and compares that
 * with what the server kept. Its table has no key, so that a write made twice shows.
 */
public final class Ledger {
  private final Database database;
  private final String table = "ledger_" + UUID.randomUUID().toString().replace("-", "");
  private final String pause;
  private final AtomicLong lastId = new AtomicLong();
  private final Map<Transfer, Outcome> reported = new ConcurrentHashMap<>();

  /** Creates an empty ledger in a table of its own. */
  public Ledger(Database database) throws SQLException {
    this.database = database;
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      statement.execute("create table " + table + " (transfer bigint, amount int)");
      boolean postgres = connection.getMetaData().getDatabaseProductName().equals("PostgreSQL");
      this.pause = postgres ? "(select 0 from pg_sleep(?))" : "sleep(?)";
    }
  }

  /** Tries one random transfer under a random time limit. Many threads may do so at once. */
  public void transfer(DataSource source, Limiter limiter, Random random) {
    Transfer transfer = new Transfer(lastId.incrementAndGet(), table, pause, random);
    reported.put(transfer, transfer.attempt(source, limiter));
  }

  /** How many transfers of a style have ended in a way so far. */
  public long count(Style style, Outcome outcome) {
    return reported.entrySet().stream()
        .filter(entry -> entry.getKey().style == style && entry.getValue() == outcome)
        .count();
  }

  /**
   * Ends the ledger, and describes each transfer whose caller was misled or that is not whole. It
   * waits for open transactions, so first reset any dead links that hold one.
   */
  public List<String> audit() throws SQLException {
    List<String> findings = new ArrayList<>();
    Set<Long> kept = new HashSet<>();
    Set<Long> broken = new HashSet<>();
    readFinalEntries(kept, broken);
    reported.forEach(
        (transfer, outcome) -> {
          boolean there = kept.contains(transfer.id);
          if (broken.contains(transfer.id)) {
            findings.add(transfer + " was " + outcome + ", and is there in half or twice");
          } else if (outcome == (there ? Outcome.FAILED : Outcome.DONE)) {
            findings.add(transfer + " was " + outcome + ", but is " + (there ? "there" : "absent"));
          }
        });
    return findings;
  }

  private void readFinalEntries(Set<Long> kept, Set<Long> broken) throws SQLException {
    String closed = table + "_closed";
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      // Renaming waits for every write that the server is still working on.
      statement.execute("alter table " + table + " rename to " + closed);
      try (ResultSet rows =
          statement.executeQuery(
              "select transfer, count(*), sum(amount) from " + closed + " group by transfer")) {
        while (rows.next()) {
          kept.add(rows.getLong(1));
          if (rows.getInt(2) != 2 || rows.getLong(3) != 0) {
            broken.add(rows.getLong(1));
          }
        }
      }
      statement.execute("drop table " + closed);
    }
  }

  /** The count of each outcome, by style. */
  @Override
  public String toString() {
    List<String> counts = new ArrayList<>();
    for (Style style : Style.values()) {
      for (Outcome outcome : Outcome.values()) {
        counts.add(style + " " + outcome + " " + count(style, outcome));
      }
    }
    return String.join(", ", counts);
  }
}
