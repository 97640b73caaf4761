package dev.patience.jdbc;

import static dev.patience.jdbc.Fixture.assertEndedAt;
import static dev.patience.jdbc.Fixture.execute;
import static dev.patience.jdbc.Fixture.query;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import org.junit.jupiter.api.Test;

/** What a deadline does to transactions, on every driver and pool. */
abstract class TransactionContract extends StatementFixture {
  TransactionContract(Server server, Pool pool) {
    super(server, pool);
  }

  private void beginAndInsert(int id) throws SQLException {
    connection.setAutoCommit(false);
    execute(connection, work.insert(id));
  }

  private void refuseAStatement() {
    assertTimeout(catchThrowable(() -> under(0, () -> query(connection, "select 1"))));
  }

  @Test
  void aTransactionThatWasCutNeverCommits() throws SQLException {
    beginAndInsert(1);
    assertTimeout(failsAfter(0, () -> query(connection, work.slowQuery())));

    assertTimeout(catchThrowable(connection::commit));

    assertThat(work.committed()).isEmpty();
    assertTheNextBorrowerIsServed();
  }

  @Test
  void aRefusedStatementDoomsItsTransactionUntilARollback() throws SQLException {
    beginAndInsert(1);
    refuseAStatement();
    execute(connection, work.insert(2));
    assertTimeout(catchThrowable(() -> execute(connection, "commit")));

    connection.rollback();
    execute(connection, work.insert(3));
    connection.commit();

    assertThat(work.committed()).containsExactly(3);
  }

  @Test
  void onlyASavepointFromBeforeTheCutLiftsTheDoom() throws SQLException {
    beginAndInsert(1);
    Savepoint before = connection.setSavepoint();
    refuseAStatement();
    connection.rollback(before);
    connection.commit();

    execute(connection, work.insert(2));
    refuseAStatement();
    connection.rollback(connection.setSavepoint());

    assertTimeout(catchThrowable(connection::commit));
    assertThat(work.committed()).containsExactly(1);
  }

  @Test
  void neitherASettingNorTheNextBorrowerCommitsADoomedTransaction() throws SQLException {
    beginAndInsert(1);
    refuseAStatement();
    connection.setAutoCommit(true);

    beginAndInsert(2);
    refuseAStatement();
    connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
    execute(connection, work.insert(3));
    connection.close();

    try (Connection next = db.getConnection()) {
      next.setAutoCommit(true);
    }
    assertThat(work.committed()).isEmpty();
  }

  @Test
  void behindAnUnknownDataSourceADoomedOuterTransactionIsNotLeftInHalf() throws SQLException {
    connection.close();
    try (Connection outer = rig.database.connect()) {
      outer.setAutoCommit(false);
      connection = rig.wrap(UnknownDataSourceTest.unknown(() -> unclosable(outer))).getConnection();
      execute(connection, work.insert(1));
      refuseAStatement();

      connection.close();

      assertThat(outer.isClosed()).isTrue();
    }
    assertThat(work.committed()).isEmpty();
  }

  /** As a transaction manager hands out its connection. */
  private static Connection unclosable(Connection connection) {
    return (Connection)
        Proxy.newProxyInstance(
            TransactionContract.class.getClassLoader(),
            new Class<?>[] {Connection.class},
            (proxy, method, arguments) ->
                method.getName().equals("close") ? null : method.invoke(connection, arguments));
  }

  @Test
  void aLateCommitRollsBackUnlessItIsReadOnly() throws Throwable {
    beginAndInsert(1);
    assertTimeout(catchThrowable(() -> under(0, connection::commit)));
    connection.commit();

    connection.setReadOnly(true);
    query(connection, "select 1");
    under(0, connection::commit);

    assertThat(work.committed()).isEmpty();
  }

  @Test
  void aCommitThatHasStartedIsNotCancelled() throws Throwable {
    beginAndInsert(1);
    rig.proxy.lag(ofMillis(DEADLINE + 2 * GRACE));

    under(DEADLINE, connection::commit);

    assertThat(work.committed()).containsExactly(1);
  }

  @Test
  void aCommitWithNoAnswerIsAbortedFiveSecondsLateAsUnknown() throws SQLException {
    connection.setAutoCommit(false);
    connection.commit(); // H2 prepares its first commit, in a round trip of its own.
    beginAndInsert(1);
    rig.proxy.dropAnswers();

    assertUnknown(failsAfter(5000, connection::commit));

    assertThat(work.committed()).containsExactly(1);
    assertTheNextBorrowerIsServed();
  }

  @Test
  void cleaningUpAfterADeadLinkHidesNothingAndTakesNoTime() throws Throwable {
    beginAndInsert(1);
    rig.proxy.killLinks();
    assertTimeout(failsAfter(GRACE, () -> execute(connection, work.insert(2))));

    long start = System.nanoTime();
    connection.rollback();
    connection.setAutoCommit(true);
    connection.close();

    assertEndedAt(start, 0);
    assertThat(work.committed()).isEmpty();
    assertTheNextBorrowerIsServed();
  }

  @Test
  void aRollbackOnADeadLinkEndsAfterTheGrace() throws Throwable {
    beginAndInsert(1);
    rig.proxy.killLinks();

    long start = System.nanoTime();
    under(0, connection::rollback);

    assertEndedAt(start, GRACE);
    assertThat(connection.isClosed()).isTrue();
    assertTheNextBorrowerIsServed();
  }

  @Test
  void closingOnADeadLinkEndsAfterTheGraceWhateverIsLeftToReset() throws Throwable {
    connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
    beginAndInsert(1);
    connection.commit();
    rig.proxy.killLinks();

    long start = System.nanoTime();
    under(0, connection::close);

    assertEndedAt(start, 0);
  }
}
