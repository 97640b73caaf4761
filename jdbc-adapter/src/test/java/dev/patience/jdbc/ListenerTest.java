package dev.patience.jdbc;

import static dev.patience.jdbc.Fixture.execute;
import static dev.patience.jdbc.Fixture.millis;
import static dev.patience.jdbc.Fixture.selectOne;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import com.zaxxer.hikari.HikariDataSource;
import dev.patience.Deadline;
import dev.patience.GaveUp;
import dev.patience.Listener;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.impl.StaticLoggerBinder;

/** What a DataSource tells its listener and its log. */
class ListenerTest {
  private final List<String> heard = new CopyOnWriteArrayList<>();
  private final List<String> logged = new CopyOnWriteArrayList<>();
  /** LoggerFactory would give a stand-in while another test's thread is starting it. */
  private final Logger logger =
      (Logger) StaticLoggerBinder.getSingleton().getLoggerFactory().getLogger("dev.patience");

  private final Lines lines = new Lines();
  private Fixture rig;

  @BeforeEach
  void start() throws SQLException {
    rig = new Fixture(Server.POSTGRES);
    lines.start();
    logger.addAppender(lines);
  }

  @AfterEach
  void stop() throws SQLException {
    logger.detachAppender(lines);
    if (rig != null) {
      rig.close();
    }
  }

  @ParameterizedTest
  @EnumSource(Pool.class)
  void eachBorrowIsOneCallAndOnlyTheFirstIsCold(Pool pool) throws SQLException {
    DeadlineDataSource db = wrap(pool);
    logged.clear(); // The advice for a pool that makes its own connections.
    selectOne(db, 30_000);
    selectOne(db, 30_000);
    assertThat(heard)
        .filteredOn(event -> !event.startsWith("attempt") && !event.endsWith("ATTEMPT"))
        .containsExactly("succeeded", "first", "succeeded", "warm");
    assertThat(logged).isEmpty();
  }

  @Test
  void aCallerThatWaitsInVainIsOneCallAndOneLineBesideThePoolsAttempts() {
    DeadlineDataSource db = wrap(Pool.HIKARI);
    rig.proxy.reset();
    assertThatThrownBy(() -> selectOne(db, 1500)).isInstanceOf(SQLTimeoutException.class);
    await().until(() -> heard.contains("attempt FAILED"));
    assertThat(heard).containsOnlyOnce("DEADLINE_EXCEEDED").doesNotContain("succeeded", "first");
    assertThat(logged).singleElement().asString().contains("gave up");
  }

  @Test
  void aCancelledStatementIsOneEventAndOneLineWithoutItsSql() throws SQLException {
    try (Connection connection = wrap(Pool.HIKARI).getConnection();
        Deadline.Scope scope = millis(500).attach()) {
      assertThatThrownBy(() -> execute(connection, "select pg_sleep(30)"))
          .isInstanceOf(SQLException.class);
    }
    assertThat(heard).containsOnlyOnce("STATEMENT");
    assertThat(logged).singleElement().asString().doesNotContain("pg_sleep");
  }

  @Test
  void aDeadLinkCostsTheConnection() throws SQLException {
    try (Connection connection = wrap(Pool.HIKARI).getConnection();
        Deadline.Scope scope = millis(500).attach()) {
      rig.proxy.killLinks();
      assertThatThrownBy(() -> execute(connection, "select 1")).isInstanceOf(SQLException.class);
    }
    assertThat(heard).containsOnlyOnce("CONNECTION");
  }

  @Test
  void observingCutsNothingAndReportsTheWaitAndTheStatement() throws SQLException {
    HikariDataSource pool = rig.hikari(unchanged -> {});
    DeadlineDataSource db =
        rig.wrap(pool, builder -> builder.observeOnly().listener(new Recorder()));
    rig.proxy.slowHandshake(Duration.ofMillis(200));
    try (Deadline.Scope scope = millis(100).attach();
        Connection connection = db.getConnection()) {
      connection.setAutoCommit(false);
      execute(connection, "select pg_sleep(0.3)");
      connection.commit();
    }
    assertThat(heard).containsExactly("overdue", "first", "overdue");
    assertThat(logged).hasSize(2).allMatch(line -> line.contains("would have been cut"));
    assertThat(pool.getDataSource()).isNull();
    assertThat(pool.getExceptionOverrideClassName()).isNull();
  }

  private DeadlineDataSource wrap(Pool pool) {
    return rig.wrap(rig.bare(pool), builder -> builder.listener(new Recorder()));
  }

  /** Other tests log at the same time, under other names. */
  private final class Lines extends AppenderBase<ILoggingEvent> {
    @Override
    protected void append(ILoggingEvent event) {
      if (event.getFormattedMessage().matches("(?s).*\\b" + rig.name + "\\b.*")) {
        logged.add(event.getFormattedMessage());
      }
    }
  }

  private final class Recorder implements Listener {
    @Override
    public void wouldHaveCut(String name, Duration overrun) {
      heard.add("overdue");
    }

    @Override
    public void attemptEnded(String name, int attempt, Outcome outcome, Duration took) {
      heard.add("attempt " + outcome);
    }

    @Override
    public void succeeded(String name, Duration took, Deadline deadline) {
      heard.add("succeeded");
    }

    @Override
    public void gaveUp(String name, GaveUp why, Duration took, Deadline deadline) {
      heard.add(why.reason().name());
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
