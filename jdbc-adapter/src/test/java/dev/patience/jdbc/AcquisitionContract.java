package dev.patience.jdbc;

import static dev.patience.jdbc.Fixture.SLACK;
import static dev.patience.jdbc.Fixture.assertEndedAt;
import static dev.patience.jdbc.Fixture.millis;
import static dev.patience.jdbc.Fixture.selectOne;
import static dev.patience.jdbc.Fixture.since;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** All that a driver and pool that Patience connects for must do. Each subclass is one pair. */
abstract class AcquisitionContract extends HandshakeContract {
  AcquisitionContract(Server server, Pool pool) {
    super(server, pool);
  }

  @Test
  void twoSecondsOfResetsAreOutlasted() throws SQLException {
    rig.proxy.reset(ofSeconds(2));

    assertThat(selectOne(rig.wrap(pool), 6000)).isGreaterThan(ofSeconds(2));
  }

  @Test
  void heldConnectionsAreUsedOnceTheyAreLetThrough() throws SQLException {
    rig.proxy.hold(ofSeconds(2));

    assertThat(selectOne(rig.wrap(pool), 5000)).isBetween(ofSeconds(2), SLACK.plusSeconds(2));
  }

  @Test
  void aSlowHandshakeIsNotCutAndTheLosersAreClosed() throws SQLException {
    rig.proxy.slowHandshake(ofMillis(1500));
    DataSource bare = rig.bare(pool);

    assertThat(selectOne(rig.wrap(bare), 4000)).isLessThan(SLACK.plusMillis(1500));
    assertThat(rig.proxy.connections()).hasSizeGreaterThan(1);
    await().until(() -> rig.threadsInDriver().isEmpty());
    // Hikari may ask for a second connection before the waiter has taken the first.
    await()
        .until(
            () ->
                rig.proxy.openConnections()
                    == (pool == Pool.NONE
                        ? 0
                        : bare.unwrap(HikariDataSource.class)
                            .getHikariPoolMXBean()
                            .getTotalConnections()));
  }

  @Test
  void theFirstCallAfterASilentOutageWorks() throws SQLException {
    DeadlineDataSource db = rig.wrap(pool);
    rig.proxy.silent();
    assertThatThrownBy(() -> selectOne(db, 1500)).isInstanceOf(SQLTimeoutException.class);

    rig.proxy.heal();

    assertThat(selectOne(db, 3000)).isLessThan(SLACK.plusMillis(300));
  }

  @Test
  void withNoDeadlineTheLimitEndsASilentOutage() {
    DeadlineDataSource db = rig.wrap(rig.bare(pool), builder -> builder.limit(ofMillis(700)));
    rig.proxy.silent();

    long start = System.nanoTime();
    assertThatThrownBy(db::getConnection)
        .isInstanceOf(SQLTimeoutException.class)
        .hasMessageContaining("set by the connect limit of " + rig.name);
    assertEndedAt(start, 700);
  }

  @Test
  void anExpiredDeadlineDialsNothing() {
    DeadlineDataSource db = rig.wrap(pool);

    assertThatThrownBy(() -> db.getConnection(millis(0))).isInstanceOf(SQLTimeoutException.class);
    assertThat(rig.proxy.connections()).isEmpty();
  }

  @Test
  void aServerlessDatabaseThatRefusesUntilItWakesIsReached() throws SQLException {
    DeadlineDataSource db = rig.wrap(rig.bare(pool), DeadlineDataSource.Builder::serverless);
    rig.proxy.reset(ofSeconds(5)); // The provisioned profile's last attempt comes before 4 s.

    assertThat(selectOne(db, 30_000)).isBetween(ofSeconds(5), SLACK.plusSeconds(5 + 2));
  }

  @Test
  void aServerlessDatabaseThatHoldsConnectionsIsReachedButADeadlineStillWins() throws SQLException {
    DeadlineDataSource db = rig.wrap(rig.bare(pool), DeadlineDataSource.Builder::serverless);
    rig.proxy.hold(ofSeconds(4));

    long start = System.nanoTime();
    assertThatThrownBy(() -> selectOne(db, 500)).isInstanceOf(SQLTimeoutException.class);
    assertEndedAt(start, 500);
    db.getConnection().close();
    assertEndedAt(start, 4000);
  }

  @Test
  void anInterruptedCallerLeavesAtOnceAndKeepsItsFlag() {
    DeadlineDataSource db = rig.wrap(pool);
    rig.proxy.silent();
    Thread caller = Thread.currentThread();
    new Thread(
            () -> {
              await().until(() -> !rig.proxy.connections().isEmpty());
              caller.interrupt();
            })
        .start();

    long start = System.nanoTime();
    assertThatThrownBy(db::getConnection).hasCauseInstanceOf(InterruptedException.class);

    assertThat(Thread.interrupted()).isTrue();
    assertThat(since(start)).isLessThan(Duration.ofSeconds(5));
  }
}
