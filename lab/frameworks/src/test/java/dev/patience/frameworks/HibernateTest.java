package dev.patience.frameworks;

import static dev.patience.frameworks.Stage.SLOW_QUERY;
import static dev.patience.frameworks.Stage.failureOf;
import static dev.patience.frameworks.Stage.inAmpleTime;
import static dev.patience.frameworks.Stage.inShortTime;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import javax.persistence.Entity;
import javax.persistence.Id;
import javax.persistence.QueryTimeoutException;
import javax.persistence.Table;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.AvailableSettings;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HibernateTest {
  @Entity
  @Table(name = "notes")
  static class Note {
    @Id int id;

    Note() {}

    Note(int id) {
      this.id = id;
    }
  }

  private final Stage stage = new Stage();
  private SessionFactory sessions;

  @BeforeEach
  void startHibernate() {
    Configuration configuration = new Configuration().addAnnotatedClass(Note.class);
    configuration.getProperties().put(AvailableSettings.DATASOURCE, stage.db);
    configuration.setProperty(AvailableSettings.STATEMENT_BATCH_SIZE, "10");
    sessions = configuration.buildSessionFactory();
  }

  @AfterEach
  void nothingIsStillLent() throws SQLException {
    try (stage) {
      sessions.close();
      assertThat(stage.lentConnections()).isZero();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aBlipAtTheStartOfATransactionIsSurvivedAndTheBodyRunsOnce(Blip blip) throws SQLException {
    AtomicInteger runs = new AtomicInteger();
    blip.strike(stage.proxy);
    // Hibernate connected as it started.
    stage.db.unwrap(HikariDataSource.class).getHikariPoolMXBean().softEvictConnections();

    inAmpleTime(() -> transaction(session -> write(session, runs.incrementAndGet())));

    assertThat(stage.proxy.faultBeganAt()).isPresent();
    assertThat(runs).hasValue(1);
    assertThat(stage.committedNotes()).containsExactly(1);
  }

  @Test
  void aTimeoutIsJpasOwnAndStopsTheQuery() {
    Throwable failure =
        failureOf(
            () ->
                transaction(
                    session -> {
                      write(session, 1);
                      inShortTime(() -> session.createNativeQuery(SLOW_QUERY).list());
                    }));

    assertThat(failure).isInstanceOf(QueryTimeoutException.class);
    stage.awaitSlowQueryGone();
    assertThat(stage.committedNotes()).isEmpty();
  }

  @Test
  void aDeadLinkInsideATransactionIsATimeoutAndTheNextTransactionWorks() {
    Throwable failure =
        failureOf(
            () ->
                transaction(
                    session -> {
                      write(session, 1);
                      stage.proxy.killLinks();
                      inShortTime(() -> write(session, 2));
                    }));

    assertThat(failure).isInstanceOf(QueryTimeoutException.class);
    inAmpleTime(() -> transaction(session -> write(session, 3)));
    assertThat(stage.committedNotes()).containsExactly(3);
  }

  /** The idiom of Hibernate's manual, in which a failed rollback would hide the first failure. */
  private void transaction(Consumer<Session> body) {
    try (Session session = sessions.openSession()) {
      session.beginTransaction();
      try {
        body.accept(session);
      } catch (RuntimeException e) {
        session.getTransaction().rollback();
        throw e;
      }
      session.getTransaction().commit();
    }
  }

  private static void write(Session session, int id) {
    session.persist(new Note(id));
    session.flush();
  }
}
