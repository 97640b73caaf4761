package dev.patience.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.EnumSet;
import javax.sql.DataSource;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ServersTest {
  @ParameterizedTest
  @EnumSource(Server.class)
  void everyPoolLendsAndTakesBackAConnectionOfEveryDriver(Server server) throws SQLException {
    try (Fixture rig = new Fixture(server)) {
      for (Pool pool : EnumSet.complementOf(EnumSet.of(Pool.NONE))) {
        DataSource bare = rig.bare(pool, 1);
        try (Connection connection = rig.wrap(bare).getConnection()) {
          assertThat(Fixture.query(connection, "select 1")).isEqualTo("1");
          assertThat(pool.active(bare)).isOne();
        }
        assertThat(pool.active(bare)).isZero();
      }
    }
  }
}
