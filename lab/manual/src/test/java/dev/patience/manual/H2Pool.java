package dev.patience.manual;

import com.zaxxer.hikari.HikariConfig;
import dev.patience.rig.Database;
import dev.patience.rig.H2;

/** Settings for a pool on the shared H2 server. */
final class H2Pool {
  private H2Pool() {}

  static HikariConfig config() {
    Database database = H2.shared();
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(database.url(database.port()));
    config.setUsername(database.user());
    config.setPassword(database.password());
    return config;
  }
}
