package dev.patience.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariConfig;
import dev.patience.Deadline;
import dev.patience.jdbc.DeadlineDataSource;
import dev.patience.jdbc.hikari.DeadlineHikari;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;

class JdbcTest {
  @Test
  void eachWayOfWrappingLendsConnectionsThatObeyTheDeadline() throws SQLException {
    HikariConfig hikariConfig = H2Pool.config();
    JdbcDataSource dataSource = new JdbcDataSource();
    dataSource.setURL(hikariConfig.getJdbcUrl());
    dataSource.setUser(hikariConfig.getUsername());
    dataSource.setPassword(hikariConfig.getPassword());

    DeadlineDataSource orders = DeadlineHikari.create(hikariConfig);
    DeadlineDataSource reports = DeadlineDataSource.wrap(dataSource);
    DeadlineDataSource archive = DeadlineDataSource.builder(dataSource).serverless().build();

    for (DeadlineDataSource db : List.of(orders, reports, archive)) {
      try (db;
          Connection connection = db.getConnection();
          Statement statement = connection.createStatement()) {
        assertThat(statement.execute("select 1")).isTrue();
        try (Deadline.Scope scope = Deadline.after(Duration.ZERO).attach()) {
          assertThatThrownBy(() -> statement.execute("select 1"))
              .isInstanceOf(SQLTimeoutException.class);
        }
      }
    }
  }
}
