package dev.patience.jdbc;

import static dev.patience.jdbc.Fixture.query;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** DriverManager does not find a driver that only a web application holds. */
@Isolated
class UnregisteredDriverTest {
  @Test
  void theDataSourceOfH2NeedsNoRegisteredDriver() throws SQLException {
    try (Fixture rig = new Fixture(Server.H2)) {
      org.h2.Driver.unload();
      try (Connection connection = rig.wrap(Pool.NONE).getConnection()) {
        assertThat(query(connection, "select 1")).isEqualTo("1");
      } finally {
        org.h2.Driver.load();
      }
    }
  }
}
