package dev.patience.jdbc;

import static dev.patience.jdbc.Fixture.execute;
import static dev.patience.jdbc.Fixture.query;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/**
 * One test's table and slow SQL in its server's own dialect, and a view of them from the server.
 */
final class Workload implements AutoCloseable {
  final String table;

  private final Server server;
  private final Connection admin;

  Workload(Fixture rig) throws SQLException {
    this.server = rig.server;
    this.table = rig.name + "_rows";
    this.admin = rig.database.connect();
    execute(admin, "create table " + table + " (id bigint primary key)");
  }

  boolean isMySqlFamily() {
    return server == Server.MARIADB || server == Server.MYSQL;
  }

  /** Runs for minutes, and names the table so that {@link #isRunningAtServer} finds it. */
  String slowQuery() {
    if (server == Server.H2) {
      // H2 cannot cancel a sleep. The random number keeps it from finding a short cut.
      return "select sum(x * rand()) as " + table + "_slow from system_range(1, 9000000000)";
    }
    return "select "
        + (isMySqlFamily() ? "sleep(200)" : "length(pg_sleep(200)::text)")
        + " as "
        + table
        + "_slow";
  }

  String insert(int id) {
    return "insert into " + table + " values (" + id + ")";
  }

  String slowInsert() {
    return "insert into " + table + " " + slowQuery();
  }

  /** Creates a procedure that inserts a row and is then slow, and returns how to call it. */
  String slowProcedure() throws SQLException {
    String name = table + "_slow_call";
    if (server == Server.H2) {
      return "{call (" + slowQuery() + ")}";
    }
    if (isMySqlFamily()) {
      execute(
          admin,
          "create procedure " + name + "() begin " + insert(1) + "; " + slowQuery() + "; end");
      return "{call " + name + "()}";
    }
    execute(
        admin,
        "create procedure "
            + name
            + "() language plpgsql as $$ begin "
            + insert(1)
            + "; perform pg_sleep(200); end $$");
    return "call " + name + "()";
  }

  /** Starts a query whose rows keep coming for minutes. */
  ResultSet stream(Statement statement) throws SQLException {
    statement.setFetchSize(server == Server.MYSQL ? Integer.MIN_VALUE : 10);
    String mark = " as " + table + "_slow";
    if (server == Server.H2) {
      statement.execute("set lazy_query_execution true");
      return statement.executeQuery("select x" + mark + " from system_range(1, 9000000000)");
    }
    return statement.executeQuery(
        isMySqlFamily()
            ? "select repeat('x', 1000)" + mark + ", sleep(0.002) from seq_1_to_100000"
            : "select n" + mark + ", pg_sleep(0.002) from generate_series(1, 100000) n");
  }

  boolean isRunningAtServer() throws SQLException {
    String running =
        server == Server.H2
            ? "information_schema.sessions where executing_statement"
            : isMySqlFamily()
                ? "information_schema.processlist where info"
                : "pg_stat_activity where state = 'active' and query";
    String pattern = "concat('%" + table + "', '_slow%')";
    return !"0".equals(query(admin, "select count(*) from " + running + " like " + pattern));
  }

  List<Integer> committed() throws SQLException {
    List<Integer> ids = new ArrayList<>();
    try (Statement statement = admin.createStatement();
        ResultSet rows = statement.executeQuery("select id from " + table + " order by id")) {
      while (rows.next()) {
        ids.add(rows.getInt(1));
      }
    }
    return ids;
  }

  @Override
  public void close() throws SQLException {
    admin.close();
  }
}
