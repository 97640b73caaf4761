package dev.patience.soak;

import com.zaxxer.hikari.HikariDataSource;
import dev.patience.jdbc.DeadlineDataSource;
import dev.patience.rig.Database;
import dev.patience.rig.Ledger;
import dev.patience.rig.Transfer.Outcome;
import dev.patience.rig.Transfer.Style;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Random;
import java.util.function.IntSupplier;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;

/** Transfers through one pool, with more callers than connections. */
final class JdbcLoad implements Load {
  private static final int CONNECTIONS = 3;

  private final Tally tally;
  private final Database database;
  private final DeadlineDataSource source;
  private final IntSupplier lent;
  private final IntSupplier idle;
  private Ledger ledger;

  private JdbcLoad(
      String pool, Database database, DataSource raw, IntSupplier lent, IntSupplier idle)
      throws SQLException {
    this.tally = new Tally(database + ", " + pool);
    this.database = database;
    this.source = DeadlineDataSource.wrap(raw);
    this.lent = lent;
    this.idle = idle;
    this.ledger = new Ledger(database);
  }

  /** Hikari before it starts, so that Patience connects for it. */
  static Load hikari(Database database, int port) throws SQLException {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(TidySockets.in(database.url(port)));
    pool.setUsername(database.user());
    pool.setPassword(database.password());
    pool.setMaximumPoolSize(CONNECTIONS);
    return new JdbcLoad(
        "Hikari",
        database,
        pool,
        () -> pool.getHikariPoolMXBean().getActiveConnections(),
        () -> pool.getHikariPoolMXBean().getIdleConnections());
  }

  /** DBCP2, which connects by itself. */
  static Load dbcp2(Database database, int port) throws SQLException {
    BasicDataSource pool = new BasicDataSource();
    pool.setUrl(TidySockets.in(database.url(port)));
    pool.setUsername(database.user());
    pool.setPassword(database.password());
    pool.setMaxTotal(CONNECTIONS);
    return new JdbcLoad("DBCP2", database, pool, pool::getNumActive, pool::getNumIdle);
  }

  @Override
  public Tally tally() {
    return tally;
  }

  @Override
  public int callers() {
    return CONNECTIONS + 1;
  }

  @Override
  public void call(Calls calls, Random random) {
    ledger.transfer(source, (limit, work) -> calls.within(limit, tally, work::run), random);
  }

  @Override
  public void audit(Findings findings) throws SQLException {
    ledger.audit().forEach(finding -> findings.add(tally.name + ": " + finding));
    for (Style style : Style.values()) {
      for (Outcome outcome : Outcome.values()) {
        tally.add(outcome, ledger.count(style, outcome));
      }
    }
    ledger = new Ledger(database);
  }

  @Override
  public void checkAtRest() throws SQLException {
    useAtOnce(CONNECTIONS);
    if (lent.getAsInt() != 0 || idle.getAsInt() != CONNECTIONS) {
      throw new IllegalStateException(
          lent.getAsInt() + " lent and " + idle.getAsInt() + " idle, of " + CONNECTIONS);
    }
  }

  private void useAtOnce(int count) throws SQLException {
    if (count > 0) {
      try (Connection connection = source.getConnection();
          Statement statement = connection.createStatement()) {
        statement.execute("select 1");
        useAtOnce(count - 1);
      }
    }
  }
}
