package dev.patience.jdbc.hikari;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.patience.jdbc.DeadlineDataSource;

/** Takes the place of {@code new HikariDataSource(config)}. */
public final class DeadlineHikari {
  private DeadlineHikari() {}

  /** Builds a pool with the default settings of Patience. It starts at its first use. */
  public static DeadlineDataSource create(HikariConfig config) {
    return builder(config).build();
  }

  /** As {@link #create}, with settings of your own. */
  public static DeadlineDataSource.Builder builder(HikariConfig config) {
    HikariDataSource pool = new HikariDataSource();
    config.copyStateTo(pool);
    pool.validate();
    return DeadlineDataSource.builder(pool);
  }
}
