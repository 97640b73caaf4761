package dev.patience.jdbc;

import static dev.patience.jdbc.Fixture.execute;
import static dev.patience.jdbc.Fixture.millis;
import static dev.patience.jdbc.Fixture.selectOne;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.EnumSource.Mode.EXCLUDE;

import com.zaxxer.hikari.HikariDataSource;
import dev.patience.Deadline;
import dev.patience.GaveUp;
import dev.patience.Listener;
import dev.patience.rig.Threads;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Keep-warm and the one-off health check, on PostgreSQL. */
class KeepWarmTest {
  private static final Duration OFTEN = ofMillis(100);
  /** Longer than the 500 ms for which Hikari trusts a connection. */
  private static final Duration SELDOM = ofMillis(800);

  private final List<Boolean> health = new CopyOnWriteArrayList<>();
  private final List<String> heard = new CopyOnWriteArrayList<>();
  private Fixture rig;

  @BeforeEach
  void start() throws SQLException {
    rig = new Fixture(Server.POSTGRES);
  }

  @AfterEach
  void stop() throws SQLException {
    if (rig != null) {
      rig.close();
    }
  }

  @ParameterizedTest
  @EnumSource(mode = EXCLUDE, names = "NONE")
  void theFirstVisitorNeedsNoNewConnectionAndIsTheOnlyCallThatIsCounted(Pool pool)
      throws SQLException {
    DeadlineDataSource db = warm(rig.bare(pool), ofHours(1));
    awaitHealth(true);
    rig.proxy.silent();

    selectOne(db, 5000);

    assertThat(heard).containsExactly("succeeded", "warm");
  }

  @ParameterizedTest
  @EnumSource(mode = EXCLUDE, names = "NONE")
  void aConnectionThatDiedSilentlyIsReplacedBeforeAnyoneComes(Pool pool) throws SQLException {
    DataSource bare = rig.bare(pool);
    if (bare instanceof HikariDataSource) {
      ((HikariDataSource) bare).setValidationTimeout(1000);
    }
    DeadlineDataSource db =
        rig.wrap(bare, builder -> builder.keepWarm(SELDOM).listener(new Recorder()));
    awaitHealth(true);
    int before = connections();

    rig.proxy.killLinks();

    // A fresh probe's connection is open only for a moment.
    await()
        .during(ofMillis(500))
        .until(() -> rig.proxy.connections().stream().skip(before).anyMatch(c -> c.isOpen()));
    assertThat(health).containsExactly(true);
    rig.proxy.silent();
    selectOne(db, 5000);
    assertThat(heard).doesNotContain("gave up", "CONNECTION");
  }

  @ParameterizedTest
  @EnumSource(Pool.class)
  void aDatabaseThatTakesNoNewConnectionsIsDownWithoutFlappingWhileOldOnesWork(Pool pool)
      throws SQLException {
    DeadlineDataSource db = warm(rig.bare(pool), OFTEN);
    awaitHealth(true);

    rig.proxy.reset();
    awaitHealth(true, false);
    int before = connections();
    await().until(() -> connections() > before + 4); // More than one probe's attempts.

    assertThat(heard).isEmpty();
    if (pool != Pool.NONE) {
      selectOne(db, 5000);
    }
    assertThat(health).containsExactly(true, false);
    rig.proxy.heal();
    awaitHealth(true, false, true);
  }

  @ParameterizedTest
  @EnumSource(Pool.class)
  void probesInASilentOutageLeaveNothingStuckInThePool(Pool pool) throws SQLException {
    rig.proxy.silent();
    DeadlineDataSource db = warm(rig.bare(pool, 1), OFTEN);
    awaitHealth(false);

    rig.proxy.heal();

    awaitHealth(false, true);
    selectOne(db, 5000);
    await().until(() -> rig.proxy.openConnections() <= 1);
  }

  @ParameterizedTest
  @EnumSource(mode = EXCLUDE, names = "NONE")
  void aBusyPoolIsNotDownAndNoProbeWaitsInItsQueue(Pool pool) throws SQLException {
    DeadlineDataSource db = warm(rig.bare(pool, 1), OFTEN);
    awaitHealth(true);

    try (Connection held = db.getConnection()) {
      int before = connections();
      // Fresh probes go on, which they could not behind one that waits for the pool.
      await().until(() -> connections() >= before + 3);
      assertThat(health).containsExactly(true);

      rig.proxy.reset();
      awaitHealth(true, false);
    }
  }

  @ParameterizedTest
  @EnumSource(Pool.class)
  void closeStopsTheProbesAndLeavesNoThreadOrConnection(Pool pool) throws SQLException {
    DeadlineDataSource db = warm(rig.bare(pool), OFTEN);
    awaitHealth(true);

    db.close();

    // Our threads end after 2 s without work, so a probe in that time would keep them.
    await().until(() -> Threads.named("patience-" + rig.name + "-").isEmpty());
    assertThat(rig.proxy.openConnections()).isZero();
    if (pool != Pool.NONE) {
      assertThatThrownBy(db::getConnection).isInstanceOf(SQLException.class);
    }
    assertThat(health).containsExactly(true);
  }

  @Test
  @Tag("hikari")
  void aConnectionThatHikariRetiresAtItsMaxLifetimeIsReplacedLongBeforeTheNextProbe()
      throws SQLException {
    // Hikari refuses less than 30 s until it has started. It then applies to new connections.
    HikariDataSource pool = rig.hikari(settings -> {});
    DeadlineDataSource db = warm(pool, ofHours(1));
    awaitHealth(true);
    pool.setMaxLifetime(2500);
    int before = connections();
    pool.getHikariPoolMXBean().softEvictConnections();

    // Each refill makes a fresh connection and a pooled one.
    await().until(() -> connections() >= before + 3);
    pool.setMaxLifetime(0);
    await().until(() -> pool.getHikariPoolMXBean().getIdleConnections() == 1);
    rig.proxy.silent();

    selectOne(db, 5000);
    assertThat(pool.getMinimumIdle()).isZero();
    assertThat(health).containsExactly(true);
  }

  @Test
  void aConnectionThatHikariDropsAtItsIdleTimeoutIsReplacedLongBeforeTheNextProbe()
      throws SQLException {
    HikariDataSource pool = rig.hikari(settings -> settings.setIdleTimeout(10_000));
    DeadlineDataSource db = warm(pool, ofHours(1));
    awaitHealth(true);
    int before = connections();

    // Hikari looks for idle connections every 30 s.
    await()
        .atMost(ofSeconds(90))
        .until(
            () -> connections() > before && pool.getHikariPoolMXBean().getIdleConnections() == 1);
    rig.proxy.silent();

    selectOne(db, 5000);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void dbcp2LosesNoPlaceToADeadConnection(boolean startedBefore) throws SQLException {
    BasicDataSource pool = (BasicDataSource) rig.bare(Pool.DBCP2, 1);
    if (startedBefore) {
      pool.start();
    }
    DeadlineDataSource db = rig.wrap(pool);
    selectOne(db, 30_000);
    rig.proxy.killLinks();

    db.checkHealth(Deadline.none());

    selectOne(db, 5000);
  }

  @Test
  void aDataSourceOfAnUnknownClassIsProbedThroughItself() throws SQLException {
    HikariDataSource subclass = new HikariDataSource() {};
    rig.hikari(settings -> {}).copyStateTo(subclass);
    warm(subclass, OFTEN);
    awaitHealth(true);

    rig.proxy.reset();
    rig.proxy.resetLinks();

    awaitHealth(true, false);
    assertThat(heard).isEmpty();
  }

  @Test
  @Tag("hikari")
  void retriesThatFillThePoolForAProbeAloneAreNotTheCallers() throws SQLException {
    HikariDataSource pool = rig.hikari(settings -> {});
    DeadlineDataSource db = rig.wrap(pool, builder -> builder.listener(new Recorder()));
    db.checkHealth(Deadline.none());
    pool.getHikariPoolMXBean().softEvictConnections();
    rig.proxy.reset(ofSeconds(1));

    try (Deadline.Scope scope = millis(30_000).asProbe().attach()) {
      selectOne(db, 30_000);
    }

    assertThat(heard).isEmpty();
  }

  @Test
  void aPoolThatStaysEmptyWhileCallersWaitIsDownThoughTheDatabaseIsUp() {
    HikariDataSource pool = (HikariDataSource) rig.bare(Pool.HIKARI_STARTED);
    DeadlineDataSource db = rig.wrap(pool);
    rig.proxy.silent();
    Thread caller = new Thread(new FutureTask<>(() -> selectOne(db, 30_000)));
    caller.start();
    await().until(() -> connections() == 1);
    rig.proxy.heal();

    assertThatThrownBy(() -> db.checkHealth(millis(2000))).isInstanceOf(SQLTimeoutException.class);

    assertThat(pool.getHikariPoolMXBean().getThreadsAwaitingConnection()).isOne();
    caller.interrupt();
  }

  @Test
  void tooManyConnectionsIsDownOnlyIfThePoolMayStillAskForOne() throws SQLException {
    String role = "warm_" + rig.name;
    try (Connection admin = rig.database.connect()) {
      execute(admin, "create role " + role + " login password 'pw' connection limit 1");
    }
    HikariDataSource pool =
        (HikariDataSource) Pool.HIKARI.create(rig.server, rig.url(), role, "pw", 2);
    DeadlineDataSource db = rig.wrap(pool);
    selectOne(db, 30_000);

    assertThatThrownBy(() -> db.checkHealth(Deadline.none()))
        .hasFieldOrPropertyWithValue("SQLState", "53300");
    pool.setMaximumPoolSize(1);
    db.checkHealth(Deadline.none());
  }

  @ParameterizedTest
  @EnumSource(Pool.class)
  void aOneOffCheckOfASilentDatabaseEndsAtItsDeadline(Pool pool) throws SQLException {
    DeadlineDataSource db = rig.wrap(rig.bare(pool), builder -> builder.listener(new Recorder()));
    rig.proxy.silent();

    long start = System.nanoTime();
    assertThatThrownBy(() -> db.checkHealth(millis(500))).isInstanceOf(SQLTimeoutException.class);

    Fixture.assertEndedAt(start, 500);
    rig.proxy.heal();
    db.checkHealth(millis(10_000));
    assertThat(heard).isEmpty();
    assertThat(health).isEmpty();
  }

  private DeadlineDataSource warm(DataSource target, Duration interval) {
    return rig.wrap(
        target, builder -> builder.keepWarm(interval).limit(ofSeconds(3)).listener(new Recorder()));
  }

  private int connections() {
    return rig.proxy.connections().size();
  }

  @Test
  void aColdPoolIsUpThoughItsCheckHasTimeForOnlyOneHandshake() {
    rig.proxy.slowHandshake(ofMillis(2000));
    DeadlineDataSource db = rig.wrap(Pool.HIKARI);

    assertThatCode(() -> db.checkHealth(Fixture.millis(3800))).doesNotThrowAnyException();
  }

  @Test
  void aFullPoolIsDownOnceItsDatabaseIsGone() throws SQLException {
    DeadlineDataSource db = rig.wrap(rig.bare(Pool.HIKARI, 1));
    db.checkHealth(Fixture.millis(10_000));
    try (Connection lent = db.getConnection()) {
      rig.proxy.reset();

      assertThatThrownBy(() -> db.checkHealth(Fixture.millis(500)))
          .isInstanceOf(SQLException.class);
    }
  }

  @Test
  void checksThatOverlapShareAFreshConnection() throws Exception {
    DeadlineDataSource db = rig.wrap(rig.bare(Pool.HIKARI, 1));
    ExecutorService threads = Executors.newCachedThreadPool();
    try (Connection lent = db.getConnection()) {
      int before = connections();
      rig.proxy.slowHandshake(ofMillis(600));
      Callable<Void> check =
          () -> {
            db.checkHealth(Fixture.millis(20_000));
            return null;
          };

      for (Future<Void> done : threads.invokeAll(Collections.nCopies(12, check))) {
        done.get();
      }

      assertThat(connections() - before).as("one call's attempts").isBetween(1, 4);
    } finally {
      threads.shutdown();
    }
  }

  @Test
  void hikariPingsTheOtherIdleConnectionsUnlessTheUserChoseOtherwise() {
    HikariDataSource unset = rig.hikari(pool -> {});
    HikariDataSource chosen = rig.hikari(pool -> pool.setKeepaliveTime(45_000));
    warm(unset, Duration.ofMinutes(3));
    warm(chosen, Duration.ofMinutes(3));

    assertThat(unset.getKeepaliveTime()).isEqualTo(180_000);
    assertThat(chosen.getKeepaliveTime()).isEqualTo(45_000);
  }

  private void awaitHealth(Boolean... changes) {
    await().until(() -> health.size() >= changes.length);
    assertThat(health).containsExactly(changes);
  }

  private static ConditionFactory await() {
    return Awaitility.await().atMost(ofSeconds(30)).pollInterval(ofMillis(20));
  }

  private final class Recorder implements Listener {
    @Override
    public void healthChanged(String name, boolean up) {
      health.add(up);
    }

    @Override
    public void retrying(String name, int nextAttempt, Duration wait) {
      heard.add("retrying");
    }

    @Override
    public void succeeded(String name, Duration took, Deadline deadline) {
      heard.add("succeeded");
    }

    @Override
    public void gaveUp(String name, GaveUp why, Duration took, Deadline deadline) {
      heard.add("gave up");
    }

    @Override
    public void cancelled(String name, Work work) {
      heard.add(work.name());
    }

    @Override
    public void connected(String name, Duration took, boolean first) {
      heard.add(first ? "first" : "warm");
    }
  }
}
