package dev.patience.jdbc;

import static dev.patience.jdbc.Fixture.assertEndedAt;
import static dev.patience.jdbc.Fixture.execute;
import static dev.patience.jdbc.Fixture.millis;
import static dev.patience.jdbc.Fixture.query;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.patience.Deadline;
import dev.patience.OutcomeUnknown;
import dev.patience.TestClock;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** What a deadline does to statements, on every driver and pool. */
abstract class StatementContract extends TransactionContract {
  StatementContract(Server server, Pool pool) {
    super(server, pool);
  }

  @Test
  void aSlowQueryStopsAtTheServerToo() throws SQLException {
    assertTimeout(failsAfter(0, () -> query(connection, work.slowQuery())));

    await().atMost(Fixture.SLACK).until(() -> !work.isRunningAtServer());
    assertTheNextBorrowerIsServed();
  }

  @Test
  void aCancelThatOvertakesItsStatementIsRepeated() throws SQLException {
    connection.setAutoCommit(false);
    query(connection, "select 1");
    rig.proxy.lag(ofMillis(30));

    try (Statement statement = connection.createStatement()) {
      assertTimeout(catchThrowable(() -> under(15, () -> statement.execute(work.slowQuery()))));
    }

    await().until(() -> !work.isRunningAtServer());
    assertTheNextBorrowerIsServed();
  }

  @Test
  void closingFromAnotherThreadStopsTheQueryAtTheServer() throws Exception {
    FutureTask<String> running =
        new FutureTask<>(millis(60_000).wrapCallable(() -> query(connection, work.slowQuery())));
    new Thread(running).start();
    await().until(work::isRunningAtServer);

    connection.close();

    assertThat(catchThrowable(running::get)).hasCauseInstanceOf(SQLException.class);
    await().until(() -> !work.isRunningAtServer());
    assertTheNextBorrowerIsServed();
  }

  @Test
  void anAbortedConnectionIsClosedAndLeavesItsPool() throws Throwable {
    under(60_000, () -> query(connection, "select 1"));
    connection.abort(Runnable::run);
    assertThat(connection.isClosed()).isTrue();
    assertThat(catchThrowable(connection::rollback)).isInstanceOf(SQLException.class);
    assertThat(catchThrowable(() -> connection.setAutoCommit(false)))
        .isInstanceOf(SQLException.class);
    try (Connection next = db.getConnection(millis(10_000))) {
      assertThat(query(next, "select 1")).isEqualTo("1");
    }
  }

  @Test
  void abortingAClosedConnectionDoesNothing() throws Throwable {
    under(60_000, () -> query(connection, "select 1"));
    connection.close();
    try (Connection next = db.getConnection()) {
      connection.abort(Runnable::run);
      assertThat(query(next, "select 1")).isEqualTo("1");
    }
  }

  @Test
  void aPreparedStatementTakesTheDeadlineOfItsRunAndNotOfItsPreparation() throws Throwable {
    PreparedStatement[] slow = new PreparedStatement[1];
    under(60_000, () -> slow[0] = connection.prepareStatement(work.slowInsert()));

    assertTimeout(failsAfter(0, slow[0]::executeUpdate));

    assertThat(work.committed()).isEmpty();
  }

  @Test
  void anExplicitDeadlineBoundsTheConnectionsStatements() throws SQLException {
    connection.close();
    long start = System.nanoTime();

    try (Connection explicit = db.getConnection(millis(2000))) {
      assertTimeout(catchThrowable(() -> query(explicit, work.slowQuery())));
    }
    assertEndedAt(start, 2000);
    assertTheNextBorrowerIsServed();
  }

  @Test
  void aCancelledProcedureMayHaveCommittedInPart() throws SQLException {
    try (CallableStatement call = connection.prepareCall(work.slowProcedure())) {
      assertUnknown(failsAfter(0, call::execute));
    }

    await().until(() -> !work.isRunningAtServer());
    assertTheNextBorrowerIsServed();
  }

  @Test
  void aCancelledBatchMayHaveCommittedInPartAndStopsAtTheServer() throws SQLException {
    try (Statement batch = connection.createStatement()) {
      batch.addBatch(work.insert(7));
      for (int i = 0; i < 20; i++) {
        batch.addBatch(work.slowInsert());
      }

      assertUnknown(failsAfter(0, batch::executeBatch));
    }

    if (server != Server.H2) { // Its server goes on with the element that was running.
      await().during(ofMillis(200)).until(() -> !work.isRunningAtServer());
    }
    assertTheNextBorrowerIsServed();
  }

  @Test
  void nothingIsSentOnceTheDeadlineHasPassed() throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.addBatch(work.insert(1));

      assertTimeout(catchThrowable(() -> under(0, statement::executeBatch)));
      assertTimeout(catchThrowable(() -> under(0, () -> statement.execute(work.insert(2)))));
      assertTimeout(catchThrowable(() -> under(0, () -> connection.getMetaData().getCatalogs())));

      statement.addBatch(work.insert(3));
      statement.executeBatch();
    }
    assertThat(work.committed()).containsExactly(3);
  }

  @Test
  void streamedRowsEndAtTheDeadline() throws SQLException {
    connection.setAutoCommit(false);
    int[] rowsRead = new int[1];

    long start = System.nanoTime();
    try (Deadline.Scope scope = millis(2000).attach();
        Statement statement = connection.createStatement();
        ResultSet rows = work.stream(statement)) {
      assertTimeout(
          catchThrowable(
              () -> {
                while (rows.next()) {
                  rowsRead[0]++;
                }
              }));
    }

    assertEndedAt(start, 2000);
    assertThat(rowsRead[0]).isPositive();
    await().until(() -> !work.isRunningAtServer());
    assertTheNextBorrowerIsServed();
  }

  @Test
  void closingAStreamEarlyDoesNotReadItToTheEnd() throws SQLException {
    connection.setAutoCommit(false);

    long start = System.nanoTime();
    try (Deadline.Scope scope = millis(1500).attach()) {
      assertThat(work.stream(connection.createStatement()).next()).isTrue();
      connection.close();
    }

    assertThat(Fixture.since(start)).isLessThan(Fixture.SLACK.plusMillis(1500));
    await().until(() -> !work.isRunningAtServer());
    assertTheNextBorrowerIsServed();
  }

  @Test
  void rowsThatHaveAllArrivedStayReadableAfterTheDeadline() throws SQLException {
    try (TestClock clock = TestClock.attach();
        Deadline.Scope scope = millis(100).attach();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.setFetchSize(100);
      ResultSet rows = statement.executeQuery("select 1");
      clock.advance(ofMillis(200));

      assertThat(rows.next()).isTrue();
      assertThat(rows.getInt(1)).isEqualTo(1);
    }
  }

  @Test
  void onADeadLinkTheCallerIsBackAfterTheGraceAndTheConnectionIsEvicted() throws SQLException {
    rig.proxy.killLinks();
    rig.proxy.silent(); // The cancel gets no answer either.

    assertUnknown(failsAfter(GRACE, () -> query(connection, "select 1")));

    assertThat(connection.isClosed()).isTrue();
    rig.proxy.heal();
    assertTheNextBorrowerIsServed();
  }

  @Test
  void aWriteThatBlocksOnADeadLinkEndsAfterTheGrace() throws SQLException {
    // A parameter, since parsing this much SQL keeps a slow machine from ever reaching the write.
    try (PreparedStatement statement = connection.prepareStatement("select 1 where ? = ''")) {
      statement.setString(1, "x".repeat(12 << 20));
      rig.proxy.killLinks();

      long start = System.nanoTime();
      assertUnknown(catchThrowable(() -> under(2000, statement::execute)));
      assertEndedAt(start, 2000 + GRACE);
    }
    assertTheNextBorrowerIsServed();
  }

  @Test
  void streamedRowsOnADeadLinkEndAfterTheGrace() throws SQLException {
    connection.setAutoCommit(false);

    long start = System.nanoTime();
    try (Deadline.Scope scope = millis(1500).attach();
        Statement statement = connection.createStatement();
        ResultSet rows = work.stream(statement)) {
      rig.proxy.killLinks();
      assertTimeout(
          catchThrowable(
              () -> {
                while (rows.next()) {
                  rows.getString(1);
                }
              }));
    }

    assertEndedAt(start, 1500 + GRACE);
    assertTheNextBorrowerIsServed();
  }

  @Test
  void aMetadataQueryOnADeadLinkEndsAfterTheGrace() throws SQLException {
    rig.proxy.killLinks();

    assertTimeout(
        failsAfter(GRACE, () -> connection.getMetaData().getTables(null, null, "%", null)));

    assertTheNextBorrowerIsServed();
  }

  @Test
  void aWriteWhoseLinkBreaksIsNeverRetried() throws SQLException {
    rig.proxy.resetLinks();
    assertUnknown(catchThrowable(() -> under(10_000, () -> execute(connection, work.insert(1)))));
    connection.close();

    Connection next = db.getConnection();
    rig.proxy.resetLinks();
    Throwable withNoDeadline = catchThrowable(() -> execute(next, work.insert(2)));

    assertThat(withNoDeadline).hasMessageNotContaining(rig.name + " may");
    assertThat(OutcomeUnknown.isMarked(withNoDeadline)).isTrue();
  }

  @Test
  void theUsersOwnShorterTimeoutHoldsAndNoSettingChanges() throws Throwable {
    try (Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(1);

      long start = System.nanoTime();
      Throwable failure =
          catchThrowable(() -> under(60_000, () -> statement.execute(work.slowQuery())));

      assertEndedAt(start, 950);
      assertThat(failure).isInstanceOf(SQLException.class).hasMessageNotContaining("the test");
    }
    connection.close();
    try (Connection next = db.getConnection()) {
      under(10_000, () -> query(next, "select 1"));
      assertThat(next.getNetworkTimeout()).isZero();
    }
  }

  @Test
  void objectsThatLeadBackToTheConnectionStayWrapped() throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("select 1");
        ResultSet catalogs = connection.getMetaData().getCatalogs()) {
      assertThat(rows.getStatement()).isSameAs(statement);
      assertThat(statement.getConnection()).isSameAs(connection);
      assertThat(connection.getMetaData().getConnection()).isSameAs(connection);
      if (catalogs.getStatement() != null) {
        assertThat(catalogs.getStatement().getConnection()).isSameAs(connection);
      }
      assertThat(Brake.of(connection).physical.getClass().getName())
          .startsWith(server.driverPackage);
    }
  }
}
