package dev.patience.jdbc;

import static dev.patience.jdbc.Fixture.selectOne;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
}
