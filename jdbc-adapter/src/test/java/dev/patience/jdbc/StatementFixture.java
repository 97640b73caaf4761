package dev.patience.jdbc;

import static dev.patience.jdbc.Fixture.assertEndedAt;
import static dev.patience.jdbc.Fixture.millis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.patience.Deadline;
import dev.patience.DeadlineExceededException;
import dev.patience.OutcomeUnknown;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLTimeoutException;
import javax.sql.DataSource;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * A connection from a pool of one, so that a leaked or dead connection shows in the next borrow.
 */
abstract class StatementFixture {
  static final int DEADLINE = 400;
  static final int GRACE = 250;

  final Server server;
  final Pool pool;
  Fixture rig;
  Workload work;
  DataSource bare;
  DeadlineDataSource db;
  Connection connection;

  StatementFixture(Server server, Pool pool) {
    this.server = server;
    this.pool = pool;
  }

  @BeforeEach
  void start() throws SQLException {
    rig = new Fixture(server);
    work = new Workload(rig);
    bare = rig.bare(pool, 1);
    db = rig.wrap(bare);
    connection = db.getConnection();
  }

  @AfterEach
  void stop() throws SQLException {
    if (rig != null) {
      rig.close();
      work.close();
    }
  }

  /** Runs the call under the deadline, and checks that it fails then, or that much later. */
  static Throwable failsAfter(int extraMillis, ThrowingCallable call) {
    long start = System.nanoTime();
    Throwable failure = catchThrowable(() -> under(DEADLINE, call));
    assertEndedAt(start, DEADLINE + extraMillis);
    return failure;
  }

  static void under(long millis, ThrowingCallable call) throws Throwable {
    try (Deadline.Scope scope = millis(millis).attach()) {
      call.call();
    }
  }

  void assertTimeout(Throwable failure) {
    assertThat(failure)
        .isInstanceOf(SQLTimeoutException.class)
        .hasCauseInstanceOf(DeadlineExceededException.class)
        .hasMessageContainingAll("set by the test", rig.name)
        .hasMessageNotContaining(work.table);
    assertThat(OutcomeUnknown.isMarked(failure)).isFalse();
  }

  static void assertUnknown(Throwable failure) {
    assertThat(failure).isInstanceOf(SQLNonTransientConnectionException.class);
    assertThat(((SQLException) failure).getSQLState()).isEqualTo("08007");
    assertThat(OutcomeUnknown.isMarked(failure)).isTrue();
  }

  void assertTheNextBorrowerIsServed() throws SQLException {
    connection.close();
    Fixture.selectOne(db, 10_000);
  }
}
