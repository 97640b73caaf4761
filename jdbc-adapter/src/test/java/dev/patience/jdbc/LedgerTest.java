package dev.patience.jdbc;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.patience.Deadline;
import dev.patience.rig.Crowd;
import dev.patience.rig.Ledger;
import dev.patience.rig.RandomFaults;
import dev.patience.rig.Transfer;
import dev.patience.rig.Transfer.Outcome;
import dev.patience.rig.Transfer.Style;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Random transfers under random deadlines and faults, checked afterwards at the server. */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
class LedgerTest {
  private static final long SEED = Long.getLong("patience.seed", 3);
  private static final int CONNECTIONS = 8;
  private static final int ENOUGH = 5;
  private static final int ROUNDS = 2;

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB", "MYSQL"})
  void theServerKeepsWhatCallersWereTold(Server server) throws Exception {
    try (Fixture fixture = new Fixture(server)) {
      Ledger ledger = new Ledger(fixture.database);
      HikariDataSource pool = fixture.hikari(settings -> settings.setMaximumPoolSize(CONNECTIONS));
      DeadlineDataSource db = fixture.wrap(pool);
      Fixture.selectOne(db, 30_000);

      AtomicInteger rounds = new AtomicInteger();
      try (Crowd crowd = new Crowd(SEED)) {
        crowd.add(CONNECTIONS + 2, random -> ledger.transfer(db, LedgerTest::within, random));
        crowd.add(
            1,
            random -> {
              RandomFaults.round(fixture.proxy, random, () -> recover(ledger, crowd));
              rounds.incrementAndGet();
            });
        await()
            .atMost(ofSeconds(90))
            .until(
                ledger::toString,
                counts -> crowd.isOver() || (rounds.get() >= ROUNDS && sawEveryOutcome(ledger)));
      }

      assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();
      assertThat(ledger.audit()).as("seed %d: %s", SEED, ledger).isEmpty();
    }
  }

  private static void within(Duration limit, Transfer.Work work) throws SQLException {
    try (Deadline.Scope scope = Deadline.after(limit).attach()) {
      work.run();
    }
  }

  /** Lets the pool get back to work, so that the next fault meets writes in flight. */
  private static void recover(Ledger ledger, Crowd crowd) {
    long before = count(ledger, Outcome.DONE);
    await()
        .pollInterval(ofMillis(10))
        .atMost(ofSeconds(30))
        .until(
            ledger::toString,
            counts -> crowd.isOver() || count(ledger, Outcome.DONE) >= before + 3 * CONNECTIONS);
  }

  private static boolean sawEveryOutcome(Ledger ledger) {
    long unknownWrites = ledger.count(Style.AUTOCOMMIT, Outcome.UNKNOWN);
    long unknownCommits = count(ledger, Outcome.UNKNOWN) - unknownWrites;
    return unknownWrites >= ENOUGH
        && unknownCommits >= 1
        && Arrays.stream(Style.values())
            .allMatch(
                style ->
                    ledger.count(style, Outcome.DONE) >= ENOUGH
                        && ledger.count(style, Outcome.FAILED) >= ENOUGH);
  }

  private static long count(Ledger ledger, Outcome outcome) {
    return Arrays.stream(Style.values()).mapToLong(style -> ledger.count(style, outcome)).sum();
  }
}
