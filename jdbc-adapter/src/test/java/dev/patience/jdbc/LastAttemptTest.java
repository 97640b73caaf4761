package dev.patience.jdbc;

import static dev.patience.jdbc.Fixture.selectOne;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The last attempt has only a quarter of a second, so these tests get the machine to themselves.
 */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
class LastAttemptTest {
  @ParameterizedTest
  @CsvSource({"POSTGRES,NONE", "POSTGRES,HIKARI", "H2,NONE", "H2,HIKARI"})
  void twoSecondsOfResetsAreSurvivedInsideAThreeSecondDeadline(Server server, Pool pool)
      throws SQLException {
    try (Fixture rig = new Fixture(server)) {
      rig.proxy.reset(ofSeconds(2));

      assertThat(selectOne(rig.wrap(pool), 3000)).isGreaterThan(ofSeconds(2));
    }
  }

  /** The regular attempts come about 0.25, 0.67 and 1.08 s after the first. */
  @ParameterizedTest
  @ValueSource(ints = {950, 1350})
  void aPoolMakesALastAttemptForAWaiterWhoIsAboutToLeave(int millis) throws SQLException {
    try (Fixture rig = new Fixture(Server.POSTGRES)) {
      rig.proxy.silent();
      DeadlineDataSource pool = rig.wrap(Pool.HIKARI);
      long leavesAt = System.nanoTime() + MILLISECONDS.toNanos(millis);

      assertThatThrownBy(() -> selectOne(pool, millis)).isInstanceOf(SQLTimeoutException.class);

      assertThat(rig.proxy.connections())
          .anyMatch(dial -> dial.acceptedAt() - leavesAt >= -MILLISECONDS.toNanos(125))
          .hasSizeLessThan(8);
    }
  }
}
