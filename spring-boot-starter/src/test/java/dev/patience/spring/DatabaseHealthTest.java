package dev.patience.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.patience.Deadline;
import dev.patience.jdbc.DeadlineDataSource;
import dev.patience.rig.FaultProxy;
import dev.patience.rig.Postgres;
import dev.patience.spring.DataSourcesTest.Counting;
import dev.patience.spring.DataSourcesTest.Router;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.boot.actuate.health.CompositeHealthContributor;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.actuate.health.NamedContributor;
import org.springframework.boot.actuate.health.Status;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class DatabaseHealthTest {
  @Test
  void silentDatabasesShareOneHealthBudgetAndLeaveAHealthyOneUp() {
    try (FaultProxy proxy = FaultProxy.to(Postgres.shared().port())) {
      proxy.silent();
      ApplicationContextRunner runner =
          Starter.PLAIN.withPropertyValues("patience.health.budget=2s");
      for (int i = 0; i < 8; i++) {
        runner =
            runner.withBean(
                "silent" + i,
                DataSource.class,
                () -> DataSourceBuilder.create().url(Postgres.shared().url(proxy.port())).build());
      }
      runner
          .withBean("well", DataSource.class, () -> Starter.pool("well"))
          .run(
              context -> {
                // Loading H2 and starting its pool could take a slow JVM the whole budget.
                context
                    .getBean("well", DataSource.class)
                    .unwrap(DeadlineDataSource.class)
                    .checkHealth(Deadline.none());
                Deadline halfOfInTurn = Deadline.after(Duration.ofSeconds(8));
                Map<String, Status> report = new HashMap<>();
                context
                    .getBean("dbHealthContributor", CompositeHealthContributor.class)
                    .forEach(
                        part ->
                            report.put(
                                part.getName(),
                                ((HealthIndicator) part.getContributor()).health().getStatus()));
                assertThat(halfOfInTurn.isExpired()).isFalse();
                assertThat(report.remove("well")).isEqualTo(Status.UP);
                assertThat(report.values()).hasSize(8).containsOnly(Status.DOWN);
              });
    }
  }

  @Test
  void aRouterWithNoTenantYetIsNotDownAndLaterOnesAreChecked() {
    Router empty = new Router();
    empty.setTargetDataSources(Map.of());
    Starter.PLAIN
        .withBean(Router.class, () -> empty)
        .run(
            context -> {
              CompositeHealthContributor db = context.getBean(CompositeHealthContributor.class);
              assertThat(db).isEmpty();
              context.getBean(Router.class).add("first", DataSourcesTest.finalClass());
              assertThat(db).extracting(NamedContributor::getName).containsExactly("first");
            });
  }

  @Test
  void aDatabaseThatAHealthGroupLeavesOutIsNotWoken() {
    AtomicInteger asleep = new AtomicInteger();
    Starter.PLAIN
        .withPropertyValues("patience.health.budget=5m")
        .withBean("member", DataSource.class, DataSourcesTest::finalClass)
        .withBean("other", DataSource.class, () -> new Counting(asleep))
        .run(
            context -> {
              // Boot walks through all parts, and asks only the group's members.
              NamedContributor<?> member =
                  context.getBean(CompositeHealthContributor.class).iterator().next();
              assertThat(((HealthIndicator) member.getContributor()).health().getStatus())
                  .isEqualTo(Status.UP);
              await().during(Duration.ofMillis(400)).until(() -> asleep.get() == 0);
            });
  }
}
