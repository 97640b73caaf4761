package dev.patience.rig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class MariaDbTest {
  @Test
  void aStoppedServerRefusesConnectionsAndComesBackWithItsData() throws SQLException {
    try (MariaDb db = MariaDb.create()) {
      try (Connection connection = db.connect()) {
        connection.createStatement().execute("create table kept as select 1 as one");
      }

      db.stop();
      assertThatThrownBy(db::connect).isInstanceOf(SQLException.class);
      db.start();

      try (Connection connection = db.connect()) {
        assertThat(connection.createStatement().executeQuery("select * from kept").next()).isTrue();
      }
    }
  }
}
