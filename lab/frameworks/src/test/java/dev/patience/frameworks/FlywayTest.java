package dev.patience.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.patience.jdbc.DeadlineDataSource;
import java.time.Duration;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;

class FlywayTest {
  @Test
  void aMigrationWithNoDeadlineRunsUntouched() {
    try (Stage stage = new Stage()) {
      stage.server.execute("drop table notes");
      // The first migration outlasts this limit, which is for connecting only.
      DataSource db =
          DeadlineDataSource.builder(stage.pool("flyway")).limit(Duration.ofSeconds(3)).build();
      Flyway flyway = Flyway.configure().dataSource(db).locations("classpath:migrations").load();

      assertThat(flyway.migrate().migrationsExecuted).isEqualTo(2);

      assertThat(stage.server.queryForObject("select setting from settings", String.class))
          .as("statement_timeout during the migration")
          .isEqualTo("0");
      assertThat(stage.proxy.connections())
          .as("no cancel was sent, and no connection replaced")
          .allMatch(connection -> connection.isOpen());
    }
  }
}
