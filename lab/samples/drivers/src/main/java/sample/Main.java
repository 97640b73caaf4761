package sample;

import com.zaxxer.hikari.HikariConfig;
import dev.patience.Deadline;
import dev.patience.jdbc.DeadlineDataSource;
import dev.patience.jdbc.hikari.DeadlineHikari;
import dev.patience.rig.Database;
import dev.patience.rig.FaultProxy;
import dev.patience.rig.H2;
import dev.patience.rig.MariaDb;
import dev.patience.rig.Postgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Duration;

/** Cuts a statement at its deadline with each driver, on a healthy link and on a dead one. */
public final class Main {
  /** Far below the time that any driver takes to give up by itself. */
  private static final Duration MARGIN = Duration.ofSeconds(5);

  public static void main(String[] arguments) throws Exception {
    check(Postgres.shared(), "select pg_sleep(60)");
    check(H2.shared(), "select sum(rand()) from system_range(1, 1000000000000)");
    check(
        MariaDb.shared().throughMySqlDriver(), "select max(md5(seq)) from seq_1_to_1000000000000");
    check(MariaDb.shared(), "select max(md5(seq)) from seq_1_to_1000000000000");
  }

  private static void check(Database database, String slowQuery) throws SQLException {
    try (FaultProxy proxy = FaultProxy.to(database.port())) {
      HikariConfig config = new HikariConfig();
      config.setJdbcUrl(database.url(proxy.port()));
      config.setUsername(database.user());
      config.setPassword(database.password());
      config.setMaximumPoolSize(1);
      System.out.println(config.getJdbcUrl());

      try (DeadlineDataSource db = DeadlineHikari.create(config)) {
        try (Connection connection = db.getConnection()) {
          expectCut(connection, slowQuery);
        }
        try (Connection connection = db.getConnection()) {
          proxy.silent();
          proxy.killLinks();
          expectCut(connection, "select 1");
          proxy.heal();
        }
        db.getConnection().close();
      }
    }
  }

  private static void expectCut(Connection connection, String query) throws SQLException {
    Deadline tooLate = Deadline.after(MARGIN);
    try (Statement statement = connection.createStatement();
        Deadline.Scope request = Deadline.after(Duration.ofMillis(300)).attach()) {
      statement.execute(query);
      throw new AssertionError("Not cut: " + query);
    } catch (SQLException cut) {
      boolean ours = cut instanceof SQLTimeoutException || "08007".equals(cut.getSQLState());
      if (!ours || tooLate.isExpired()) {
        throw new AssertionError("Not cut on time: " + query, cut);
      }
    }
  }
}
