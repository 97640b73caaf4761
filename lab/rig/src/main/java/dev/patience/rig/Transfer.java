package dev.patience.rig;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Random;
import javax.sql.DataSource;

/** A random debit with its credit, written in one of the ways that applications write. */
public final class Transfer {
  private static final String OUTCOME_UNKNOWN = "08007";
  private static final int LONGEST_PAUSE_MILLIS = 20;

  /** How the two entries are made to stand or fall together. */
  public enum Style {
    /** One autocommit statement. */
    AUTOCOMMIT,
    /** Two statements and a commit. */
    TRANSACTION,
    /** A batch and a commit. */
    BATCH,
    /** The credit has a limit of its own, and the caller commits even if that ran out. */
    CARELESS
  }

  /** What the caller was told. */
  public enum Outcome {
    DONE,
    FAILED,
    UNKNOWN
  }

  /** Runs work under a time limit, by whatever means is being tested. */
  public interface Limiter {
    void within(Duration limit, Work work) throws SQLException;
  }

  /** Some JDBC calls. */
  public interface Work {
    void run() throws SQLException;
  }

  final long id;
  final Style style;
  private final Duration limit;
  private final String insert;
  private final String debit;
  private final String credit;
  private boolean done;
  private String failure = "no failure";

  Transfer(long id, String table, String pause, Random random) {
    this.id = id;
    this.style = Style.values()[random.nextInt(Style.values().length)];
    // From 1 to 512 ms, evenly by magnitude, so that machines of any speed meet close calls.
    this.limit = Duration.ofNanos((long) (1e6 * Math.pow(2, 9 * random.nextDouble())));
    int amount = 1 + random.nextInt(1000);
    String slowly = pause.replace("?", random.nextInt(LONGEST_PAUSE_MILLIS) + " / 1000.0");
    this.insert = "insert into " + table + " values ";
    this.debit = "(" + id + ", " + -amount + ")";
    this.credit = "(" + id + ", " + amount + " + 0 * " + slowly + ")";
  }

  Outcome attempt(DataSource source, Limiter limiter) {
    try {
      limiter.within(limit, () -> write(source, limiter));
      return Outcome.DONE;
    } catch (SQLException e) {
      failure = e + " (" + e.getSQLState() + ")";
      if (done) {
        return Outcome.DONE; // Only closing failed.
      }
      return OUTCOME_UNKNOWN.equals(e.getSQLState()) ? Outcome.UNKNOWN : Outcome.FAILED;
    }
  }

  private void write(DataSource source, Limiter limiter) throws SQLException {
    try (Connection connection = source.getConnection();
        Statement statement = connection.createStatement()) {
      if (style == Style.AUTOCOMMIT) {
        statement.executeUpdate(insert + debit + ", " + credit);
      } else {
        connection.setAutoCommit(false);
        writeApart(statement, limiter);
        connection.commit();
      }
      done = true;
    }
  }

  private void writeApart(Statement statement, Limiter limiter) throws SQLException {
    if (style == Style.BATCH) {
      statement.addBatch(insert + debit);
      statement.addBatch(insert + credit);
      statement.executeBatch();
      return;
    }
    statement.executeUpdate(insert + debit);
    if (style == Style.TRANSACTION) {
      statement.executeUpdate(insert + credit);
      return;
    }
    try {
      limiter.within(limit.dividedBy(8), () -> statement.executeUpdate(insert + credit));
    } catch (SQLException e) {
      failure = "ignored " + e;
    }
  }

  @Override
  public String toString() {
    return "transfer " + id + " (" + style + ", " + limit.toMillis() + " ms, " + failure + ")";
  }
}
