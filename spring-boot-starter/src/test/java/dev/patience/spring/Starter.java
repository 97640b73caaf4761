package dev.patience.spring;

import com.zaxxer.hikari.HikariDataSource;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;

/** Runners for an application that has the starter. */
final class Starter {
  private static final AutoConfigurations ALL =
      AutoConfigurations.of(
          PatienceAutoConfiguration.class,
          PatienceServerAutoConfiguration.class,
          PatienceHealthAutoConfiguration.class);

  static final ApplicationContextRunner PLAIN =
      new ApplicationContextRunner().withConfiguration(ALL);
  static final WebApplicationContextRunner WEB =
      new WebApplicationContextRunner().withConfiguration(ALL);

  private Starter() {}

  /** A pool that has not started, on a database in memory. */
  static HikariDataSource pool(String database) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl("jdbc:h2:mem:" + database);
    pool.setMaximumPoolSize(2);
    return pool;
  }

  static String messages(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .map(Throwable::getMessage)
        .collect(Collectors.joining("\n"));
  }
}
