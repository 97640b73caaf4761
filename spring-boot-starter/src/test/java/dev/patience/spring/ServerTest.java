package dev.patience.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.patience.Deadline;
import dev.patience.http.ServerPolicy;
import dev.patience.http.servlet.DeadlineServletFilter;
import dev.patience.micrometer.PatienceMetrics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.ApplicationContext;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;

class ServerTest {
  private final WebApplicationContextRunner runner =
      Starter.WEB.withPropertyValues("patience.server.budget=30s");

  @Test
  void theEdgeIgnoresHeaders() {
    runner.run(context -> assertThat(secondsFor(context, "/")).isBetween(20L, 30L));
  }

  @Test
  void trustedHeadersShortenTheBudget() {
    runner
        .withPropertyValues("patience.server.trust-headers=true")
        .run(context -> assertThat(secondsFor(context, "/")).isBetween(1L, 10L));
  }

  @Test
  void pathsHaveTheirOwnBudgetOrNone() {
    Starter.WEB
        .withPropertyValues(
            "patience.server.paths[0].path=/reports/**",
            "patience.server.paths[0].budget=2m",
            "patience.server.no-budget=/a, /reports/live")
        .run(
            context -> {
              assertThat(secondsFor(context, "/reports/1")).isBetween(100L, 120L);
              assertThat(secondsFor(context, "/reports/live")).isEqualTo(-1);
              assertThat(secondsFor(context, "/other")).isEqualTo(-1);
            });
  }

  @Test
  void observingAttachesNoBound() {
    runner
        .withPropertyValues("patience.observe-only=true")
        .withBean(DataSource.class, () -> Starter.pool("observed"))
        .run(
            context -> {
              assertThat(secondsFor(context, "/")).isEqualTo(-1);
              assertThat(context).doesNotHaveBean("dbHealthContributor");
              assertThat(context.getBean(HikariDataSource.class).getDataSource()).isNull();
            });
  }

  @Test
  void beansGiveWayToTheUsersOwn() {
    ServerPolicy policy = ServerPolicy.edge(Duration.ofMinutes(10));
    runner
        .withBean(ServerPolicy.class, () -> policy)
        .run(context -> assertThat(secondsFor(context, "/")).isBetween(500L, 600L));
    runner
        .withBean(DeadlineServletFilter.class, () -> new DeadlineServletFilter(policy))
        .withBean("mine", PatienceMetrics.class)
        .withBean(DataSource.class, () -> Starter.pool("own"))
        .withBean("dbHealthIndicator", HealthIndicator.class, () -> () -> Health.up().build())
        .run(
            context ->
                assertThat(context)
                    .doesNotHaveBean("patienceDeadlineFilter")
                    .doesNotHaveBean("patienceMetrics")
                    .doesNotHaveBean("dbHealthContributor"));
  }

  @Test
  void switchedOffItLeavesNoTrace() {
    HikariDataSource pool = Starter.pool("off");
    runner
        .withPropertyValues("patience.enabled=false", "patience.server.budget=nonsense")
        .withBean(DataSource.class, () -> pool)
        .run(
            context -> {
              assertThat(context.getBeanDefinitionNames())
                  .noneMatch(name -> name.contains("patience") || name.contains("dbHealth"));
              assertThat(context.getBean(DataSource.class)).isSameAs(pool);
              assertThat(pool.getDataSource()).isNull();
            });
  }

  @ParameterizedTest
  @CsvSource({
    "io.micrometer,patienceMetrics",
    "org.springframework.boot.actuate,dbHealthContributor",
    "org.springframework.jdbc,dbHealthContributor",
    "org.apache.catalina,patienceTomcatQueue",
    "org.springframework.web.servlet,patienceCallableFilter"
  })
  void anIntegrationIsSkippedWithoutItsLibrary(String library, String bean) {
    WebApplicationContextRunner app =
        runner.withBean(DataSource.class, () -> Starter.pool("absent"));
    app.run(context -> assertThat(context).hasBean(bean));
    app.withClassLoader(new FilteredClassLoader(library))
        .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(bean));
  }

  /** The time that a request gets whose header asks for 10 s, or -1 for no bound. */
  private static long secondsFor(ApplicationContext context, String path) throws Exception {
    MockHttpServletRequest request = new MockHttpServletRequest("GET", path);
    request.setServletPath(path);
    request.addHeader("Request-Timeout-Ms", "10000");
    List<Deadline> seen = new ArrayList<>();
    ((FilterRegistrationBean<?>) context.getBean("patienceDeadlineFilter"))
        .getFilter()
        .doFilter(
            request, new MockHttpServletResponse(), (in, out) -> seen.add(Deadline.current()));
    return seen.get(0).isBounded() ? seen.get(0).remaining().toSeconds() : -1;
  }
}
