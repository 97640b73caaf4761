package dev.patience.frameworks;

import static dev.patience.frameworks.Stage.SLOW_QUERY;
import static dev.patience.frameworks.Stage.failureOf;
import static dev.patience.frameworks.Stage.inAmpleTime;
import static dev.patience.frameworks.Stage.inShortTime;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.dao.QueryTimeoutException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionException;
import org.springframework.transaction.support.TransactionTemplate;

class SpringTest {
  private final Stage stage = new Stage();
  private final JdbcTemplate jdbc = new JdbcTemplate(stage.db);
  private final DataSourceTransactionManager manager = new DataSourceTransactionManager(stage.db);

  @AfterEach
  void nothingIsStillLent() throws SQLException {
    try (stage) {
      assertThat(stage.lentConnections()).isZero();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aBlipAtTheStartOfATransactionIsSurvivedAndTheBodyRunsOnce(Blip blip) {
    AtomicInteger runs = new AtomicInteger();
    blip.strike(stage.proxy);

    inAmpleTime(() -> transaction(() -> note(runs.incrementAndGet())));

    assertThat(stage.proxy.faultBeganAt()).isPresent();
    assertThat(runs).hasValue(1);
    assertThat(stage.committedNotes()).containsExactly(1);
  }

  @Test
  void aTimeoutIsSpringsOwnAndStopsTheQuery() {
    note(1);

    assertThat(failureOf(this::runOutOfTime))
        .isInstanceOf(QueryTimeoutException.class)
        .hasCauseInstanceOf(SQLTimeoutException.class);
    stage.awaitSlowQueryGone();
    // Spring looks up its error codes at the first failure, when there was no time left to do so.
    assertThat(failureOf(() -> note(1))).isInstanceOf(DuplicateKeyException.class);
  }

  @Test
  void aTimeoutRollsTheTransactionBack() {
    note(1);

    Throwable failure =
        failureOf(
            () ->
                inShortTime(
                    () ->
                        transaction(
                            () -> {
                              note(2);
                              jdbc.execute(SLOW_QUERY);
                            })));

    assertThat(failure).isInstanceOf(QueryTimeoutException.class);
    note(3);
    assertThat(stage.committedNotes()).containsExactly(1, 3);
  }

  @Test
  void aTransactionThatSwallowsATimeoutDoesNotSeemToCommit() {
    Throwable failure =
        failureOf(
            () ->
                transaction(
                    () -> {
                      note(1);
                      assertThat(failureOf(this::runOutOfTime))
                          .isInstanceOf(QueryTimeoutException.class);
                    }));

    assertThat(failure).isInstanceOf(TransactionException.class);
    assertThat(stage.committedNotes()).isEmpty();
  }

  @Test
  void aDeadLinkInsideATransactionIsATimeoutAndTheNextTransactionWorks() {
    Throwable failure =
        failureOf(
            () ->
                transaction(
                    () -> {
                      note(1);
                      stage.proxy.killLinks();
                      inShortTime(() -> note(2));
                    }));

    assertThat(failure).isInstanceOf(QueryTimeoutException.class);
    inAmpleTime(() -> transaction(() -> note(3)));
    assertThat(stage.committedNotes()).containsExactly(3);
  }

  @Test
  void aTransactionSurvivesATimeoutInANestedOne() {
    TransactionTemplate nested = new TransactionTemplate(manager);
    nested.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);
    Runnable slowPart =
        () ->
            nested.executeWithoutResult(
                status -> {
                  note(2);
                  jdbc.execute(SLOW_QUERY);
                });

    inAmpleTime(
        () ->
            transaction(
                () -> {
                  note(1);
                  assertThat(failureOf(() -> inShortTime(slowPart)))
                      .isInstanceOf(QueryTimeoutException.class);
                  note(3);
                }));

    assertThat(stage.committedNotes()).containsExactly(1, 3);
  }

  private void transaction(Runnable body) {
    new TransactionTemplate(manager).executeWithoutResult(status -> body.run());
  }

  private void note(int id) {
    jdbc.update("insert into notes values (?)", id);
  }

  private void runOutOfTime() {
    inShortTime(() -> jdbc.execute(SLOW_QUERY));
  }
}
