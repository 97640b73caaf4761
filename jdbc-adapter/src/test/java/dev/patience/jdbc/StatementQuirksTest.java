package dev.patience.jdbc;

import static dev.patience.jdbc.Fixture.execute;
import static dev.patience.jdbc.Fixture.millis;
import static dev.patience.jdbc.Fixture.query;
import static dev.patience.jdbc.StatementFixture.GRACE;
import static dev.patience.jdbc.StatementFixture.assertUnknown;
import static dev.patience.jdbc.StatementFixture.failsAfter;
import static dev.patience.jdbc.StatementFixture.under;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.patience.Deadline;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import org.apache.tomcat.jdbc.pool.DataSource;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What only one driver or pool does. */
class StatementQuirksTest {
  @Nested
  class Postgres extends StatementFixture {
    Postgres() {
      super(Server.POSTGRES, Pool.HIKARI);
    }

    private void refuse(String sql) {
      assertTimeout(catchThrowable(() -> under(0, () -> execute(connection, sql))));
    }

    private void borrowAgain() throws SQLException {
      connection.close();
      connection = db.getConnection();
    }

    @ParameterizedTest
    @ValueSource(strings = {"rollback", "commit"})
    void aTransactionInSqlWhoseEndIsRefusedSwallowsNoLaterWrite(String end) throws SQLException {
      execute(connection, "begin");
      execute(connection, work.insert(1));
      refuse(end);

      borrowAgain();
      execute(connection, work.insert(2));

      assertThat(work.committed()).containsExactly(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"reset app.tenant", "select set_config('app.tenant', '', false)"})
    void aSettingWhoseResetIsRefusedDoesNotReachTheNextBorrower(String reset) throws SQLException {
      execute(connection, "set app.tenant = 'first'");
      refuse(reset);

      borrowAgain();

      assertThat(query(connection, "select current_setting('app.tenant', true)")).isNull();
    }

    @Test
    void aLockWhoseReleaseIsRefusedEndsWithTheLoan() throws SQLException {
      String key = "(hashtext('" + rig.name + "'))";
      execute(connection, "select pg_advisory_lock" + key);
      refuse("select pg_advisory_unlock" + key);

      connection.close();

      try (Connection other = rig.database.connect()) {
        await().until(() -> query(other, "select pg_try_advisory_lock" + key).equals("t"));
      }
    }

    @Test
    void aScriptThatIsCutAfterItsOwnCommitMayHaveCommitted() throws SQLException {
      connection.setAutoCommit(false);
      String script = work.insert(1) + "; commit; " + work.slowQuery();

      assertUnknown(failsAfter(0, () -> execute(connection, script)));

      assertThat(work.committed()).containsExactly(1);
    }

    @Test
    void refusingAQueryOrTheFirstStatementCostsNoConnection() throws SQLException {
      refuse("set app.tenant = 'first'");
      String session = query(connection, "select pg_backend_pid()");
      refuse("select 'rollback'");

      borrowAgain();

      assertThat(query(connection, "select pg_backend_pid()")).isEqualTo(session);
    }
  }

  @Nested
  class MariaDb extends StatementFixture {
    MariaDb() {
      super(Server.MARIADB, Pool.HIKARI);
    }

    private Statement callThatRunsOnAfterItsFirstResult() throws SQLException {
      try (Deadline.Scope scope = Deadline.shield()) {
        execute(
            connection,
            "create procedure "
                + rig.name
                + "() begin select 1 union select 2; "
                + work.insert(1)
                + "; "
                + work.slowQuery()
                + "; end");
      }
      Statement statement = connection.createStatement();
      statement.setFetchSize(1);
      statement.execute("call " + rig.name + "()");
      return statement;
    }

    @Test
    void aProcedureThatIsCutInALaterResultMayHaveCommitted() throws SQLException {
      try (Deadline.Scope scope = millis(2000).attach();
          Statement statement = callThatRunsOnAfterItsFirstResult()) {
        assertUnknown(catchThrowable(statement::getMoreResults));
      }

      assertThat(work.committed()).containsExactly(1);
    }

    @Test
    void unreadResultsDoNotOutliveTheLoan() throws SQLException {
      try (Deadline.Scope scope = millis(2000).attach()) {
        callThatRunsOnAfterItsFirstResult();
        connection.close();
      }

      await().until(() -> !work.isRunningAtServer());
      assertTheNextBorrowerIsServed();
    }

    @Test
    void cancelledDdlHasCommittedTheWorkBeforeIt() throws SQLException {
      connection.setAutoCommit(false);
      execute(connection, work.insert(1));

      assertUnknown(
          failsAfter(
              0,
              () -> execute(connection, "create table " + rig.name + " as " + work.slowQuery())));

      assertThat(work.committed()).containsExactly(1);
    }

    @Test
    void rollingBackToASavepointStopsAStreamThatIsOutOfTime() throws Throwable {
      connection.setAutoCommit(false);
      execute(connection, work.insert(1));
      Savepoint before = connection.setSavepoint();
      Deadline step = millis(1500);
      step.wrapCallable(() -> work.stream(connection.createStatement())).call();
      await().until(step::isExpired);

      connection.rollback(before);
      connection.commit();

      assertThat(work.committed()).containsExactly(1);
    }
  }

  @Nested
  class MySql extends StatementFixture {
    MySql() {
      super(Server.MYSQL, Pool.DBCP2);
    }

    @Test
    void theCurrentRowsAreOneObjectThoughThePoolWrapsThemAnew() throws SQLException {
      try (Statement statement = connection.createStatement()) {
        statement.execute("select 1");
        ResultSet first = statement.getResultSet();
        assertThat(statement.getResultSet()).isSameAs(first);
        statement.execute("select 2");
        assertThat(statement.getResultSet()).isNotSameAs(first);
      }
    }
  }

  @Nested
  class H2 extends StatementFixture {
    H2() {
      super(Server.H2, Pool.HIKARI);
    }

    @Test
    void aWaitForALockIgnoresTheCancelAndEndsAsUnknown() throws SQLException {
      try (Connection other = rig.database.connect()) {
        execute(other, work.insert(1));
        other.setAutoCommit(false);
        execute(other, "delete from " + work.table);

        assertUnknown(failsAfter(GRACE, () -> execute(connection, "delete from " + work.table)));
      }
    }
  }

  @Test
  void aPoolThatIsSlowToTakeAConnectionBackKeepsItWhole() throws SQLException {
    try (Fixture rig = new Fixture(Server.POSTGRES)) {
      DataSource pool = (DataSource) rig.bare(Pool.TOMCAT, 1);
      pool.setTestOnReturn(true);
      pool.setValidationInterval(0);
      pool.setValidationQuery("select pg_sleep(0.7)");
      DeadlineDataSource db = rig.wrap(pool);
      Connection connection = db.getConnection();
      String session = query(connection, "select pg_backend_pid()");
      connection.setAutoCommit(true);

      try (Deadline.Scope scope = millis(0).attach()) {
        connection.close();
      }

      try (Connection next = db.getConnection()) {
        assertThat(query(next, "select pg_backend_pid()")).isEqualTo(session);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "MYSQL"})
  void aCancelThatGetsNoAnswerGivesUpItsSocket(Server server) throws SQLException {
    try (Fixture rig = new Fixture(server);
        Connection connection = rig.wrap(Pool.DBCP2).getConnection()) {
      rig.proxy.silent();
      assertUnknown(failsAfter(GRACE, () -> query(connection, server.sleep(5))));
      await().until(() -> rig.proxy.connections().size() > 1 && rig.proxy.openConnections() == 0);
    }
  }

  @Test
  void aWriteOrCommitThatMariaDbsDriverFailsOverIsNeverRetried() throws SQLException {
    try (Fixture rig = new Fixture(Server.MARIADB);
        Workload work = new Workload(rig)) {
      String url = rig.url().replace("mariadb:", "mariadb:sequential:");
      DeadlineDataSource db =
          rig.wrap(Server.MARIADB.driversOwn(url, rig.database.user(), rig.database.password()));
      try (Connection writing = db.getConnection();
          Connection committing = db.getConnection()) {
        committing.setAutoCommit(false);
        execute(committing, work.insert(1));
        rig.proxy.resetLinks();
        assertUnknown(catchThrowable(() -> under(10_000, () -> execute(writing, work.insert(2)))));
        assertUnknown(catchThrowable(() -> under(10_000, committing::commit)));
      }
    }
  }
}
