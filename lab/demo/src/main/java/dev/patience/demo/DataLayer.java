package dev.patience.demo;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.patience.jdbc.DeadlineDataSource;
import dev.patience.jdbc.hikari.DeadlineHikari;
import dev.patience.rig.FaultProxy;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import javax.sql.DataSource;

/** How the service gets its data: a pool, and a policy for when connecting fails. */
final class DataLayer {
  final Callable<String> loadPanel;
  final AutoCloseable pool;

  private DataLayer(Callable<String> loadPanel, AutoCloseable pool) {
    this.loadPanel = loadPanel;
    this.pool = pool;
  }

  /** The incident's: a long connect timeout, inside retries that know nothing of the caller. */
  static DataLayer old(Target target, FaultProxy proxy, Scale scale) {
    HikariConfig config = target.coldPool(proxy, scale.connectTimeout);
    config.setInitializationFailTimeout(-1);
    HikariDataSource pool = new HikariDataSource(config);
    RetryConfig retries =
        RetryConfig.custom().maxAttempts(Scale.RETRIES + 1).waitDuration(scale.retryWait).build();
    return new DataLayer(
        Retry.decorateCallable(Retry.of("dashboard", retries), () -> load(pool)), pool);
  }

  static DataLayer patient(Target target, FaultProxy proxy) {
    HikariConfig config = target.coldPool(proxy);
    config.setPoolName("dashboard");
    DeadlineDataSource pool = DeadlineHikari.create(config);
    return new DataLayer(() -> load(pool), pool::close);
  }

  private static String load(DataSource pool) throws SQLException {
    Target.query(pool);
    return "panel";
  }
}
