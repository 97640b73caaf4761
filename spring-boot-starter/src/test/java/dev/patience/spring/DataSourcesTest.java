package dev.patience.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.patience.Budgeted;
import dev.patience.Deadline;
import dev.patience.Listener;
import dev.patience.jdbc.DeadlineDataSource;
import java.lang.ref.WeakReference;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.AbstractDataSource;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.SimpleDriverDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabase;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseBuilder;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseType;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

@ExtendWith(OutputCaptureExtension.class)
class DataSourcesTest {
  @Test
  void aHikariPoolKeepsItsClassAndSettingsAndIsBounded() {
    Starter.PLAIN
        .withConfiguration(AutoConfigurations.of(DataSourceAutoConfiguration.class))
        .withPropertyValues(
            "spring.datasource.url=jdbc:h2:mem:typed",
            "spring.datasource.hikari.maximum-pool-size=3")
        .run(
            context -> {
              HikariDataSource pool = context.getBean(HikariDataSource.class);
              assertBounded(pool);
              assertBounded(pool.unwrap(HikariDataSource.class));
              assertThat(pool.getMaximumPoolSize()).isEqualTo(3);
              // As Boot does for spring.flyway.user.
              assertThat(
                      DataSourceBuilder.derivedFrom(pool)
                          .type(SimpleDriverDataSource.class)
                          .build()
                          .getUrl())
                  .isEqualTo("jdbc:h2:mem:typed");
            });
  }

  @Test
  void otherKindsAreBoundedToo() {
    Starter.PLAIN
        .withPropertyValues("patience.audit.caller-waits=30s")
        .withBean("driver", DataSource.class, DataSourcesTest::finalClass)
        .withBean(
            "manager",
            DriverManagerDataSource.class,
            () -> new DriverManagerDataSource("jdbc:h2:mem:manager"))
        .withBean(
            "embedded",
            EmbeddedDatabase.class,
            () -> new EmbeddedDatabaseBuilder().setType(EmbeddedDatabaseType.H2).build())
        .run(
            context ->
                assertThat(context.getBeansOfType(DataSource.class).values())
                    .hasSize(3)
                    .allSatisfy(DataSourcesTest::assertBounded));
  }

  @Test
  void aBeanDeclaredAsAFinalClassStillStartsAndIsNamed(CapturedOutput output) {
    Starter.PLAIN
        .withBean("driver", JdbcDataSource.class, DataSourcesTest::finalClass)
        .run(context -> assertThat(context).hasSingleBean(JdbcDataSource.class));
    assertThat(output).contains("driver is not bounded");
  }

  @Test
  void theUsersOwnWrapperAndAnExcludedBeanAreLeftAlone() {
    DataSource own = DeadlineDataSource.wrap(Starter.pool("own"));
    HikariDataSource excluded = Starter.pool("excluded");
    Starter.PLAIN
        .withPropertyValues("patience.datasource.exclude=excluded")
        .withBean("own", DataSource.class, () -> own)
        .withBean("excluded", DataSource.class, () -> excluded)
        .withBean("lazy", DataSource.class, () -> new LazyConnectionDataSourceProxy(excluded))
        .run(
            context -> {
              assertThat(context.getBean("own")).isSameAs(own);
              assertThat(context.getBean("excluded")).isSameAs(excluded);
              assertThat(context.getBean("lazy", DelegatingDataSource.class).getTargetDataSource())
                  .isSameAs(excluded);
            });
  }

  @Test
  void aRouterRoutesToBoundedTargetsAndPassesTheAudit(CapturedOutput output) {
    Starter.WEB
        .withUserConfiguration(Tenants.class)
        .withPropertyValues("patience.server.budget=30s", "patience.audit.fail=true")
        .run(
            context -> {
              Router router = context.getBean(Router.class);
              router.add("late", Starter.pool("late"));
              for (String tenant : List.of("bean", "inline", "late")) {
                router.choose(tenant);
                assertBounded(router);
                assertThat(
                        new JdbcTemplate(context.getBean("lazy", DataSource.class))
                            .queryForObject("select database()", String.class))
                    .isEqualToIgnoringCase(tenant);
              }
              assertThat(router.getResolvedDataSources().get("bean"))
                  .isSameAs(context.getBean("pool"));
            });
    assertThat(output)
        .containsPattern("router.inline +30 s +fits")
        .doesNotContain("router.bean", "lazy.", "wrapped already", "caller's thread");
  }

  @Test
  void theAuditTakesAnyBudgetedBeanAndCanStopStartUp(CapturedOutput output) {
    WebApplicationContextRunner runner =
        Starter.WEB
            .withPropertyValues("patience.server.budget=30s")
            .withBean(
                "legacy", Budgeted.class, () -> Budgeted.timeout("read", Duration.ofSeconds(60)));
    runner.run(context -> assertThat(context).hasNotFailed());
    assertThat(output).containsPattern("legacy +60 s +30 s over");
    runner
        .withPropertyValues("patience.audit.fail=true")
        .run(
            context ->
                assertThat(Starter.messages(context.getStartupFailure()))
                    .contains("patience.audit.fail", "legacy"));
  }

  @Test
  void aBudgetThatNoServerEnforcesDoesNotPassTheAudit() {
    Starter.PLAIN
        .withPropertyValues("patience.server.budget=30s", "patience.audit.fail=true")
        .withBean(DataSource.class, () -> Starter.pool("batch"))
        .run(
            context ->
                assertThat(Starter.messages(context.getStartupFailure()))
                    .contains("no deadline is enforced"));
  }

  @Test
  void serverlessAndTheLimitReachTheDataSource(CapturedOutput output) {
    ApplicationContextRunner runner =
        Starter.PLAIN
            .withPropertyValues(
                "patience.audit.caller-waits=30s", "patience.datasource.serverless=true")
            .withBean(DataSource.class, DataSourcesTest::finalClass);
    runner.run(context -> assertThat(output).contains("60 s"));
    runner
        .withPropertyValues("patience.datasource.limit=77s")
        .run(context -> assertThat(output).contains("77 s"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void keepWarmStartsThePoolAndClosesOnlyOneThatIsOurs(boolean ours) {
    List<String> up = new CopyOnWriteArrayList<>();
    Listener listener =
        new Listener() {
          @Override
          public void healthChanged(String name, boolean healthy) {
            up.add(name + " " + healthy);
          }
        };
    try (HikariDataSource pool = Starter.pool("warm")) {
      Starter.PLAIN
          .withPropertyValues("patience.datasource.keep-warm=3m")
          .withBean(
              "orders",
              DataSource.class,
              () -> pool,
              bean -> bean.setDestroyMethodName(ours ? "close" : ""))
          .withBean(Listener.class, () -> listener)
          .run(context -> await().until(() -> up.contains("orders true") && pool.isRunning()));
      assertThat(pool.isClosed()).isEqualTo(ours);
    }
  }

  @Test
  void aRouterThatKeepsItsTargetsToItselfStartsAndIsBounded() {
    DataSource own =
        new Router() {
          @Override
          public void afterPropertiesSet() {}

          @Override
          protected DataSource determineTargetDataSource() {
            return finalClass();
          }
        };
    Starter.PLAIN
        .withPropertyValues("patience.audit.caller-waits=30s")
        .withBean(DataSource.class, () -> own)
        .run(context -> assertBounded(context.getBean(DataSource.class)));
  }

  @Test
  void aSingleConnectionStaysOpenBetweenQueries() {
    Starter.PLAIN
        .withBean(
            SingleConnectionDataSource.class,
            () -> new SingleConnectionDataSource("jdbc:h2:mem:single", false))
        .run(
            context -> {
              DataSource single = context.getBean(DataSource.class);
              assertThat(sessionOf(single)).isEqualTo(sessionOf(single));
            });
  }

  @Test
  void hikariEvictsAConnectionThatItIsHanded() {
    Starter.PLAIN
        .withBean(HikariDataSource.class, () -> Starter.pool("evict"))
        .run(
            context -> {
              HikariDataSource pool = context.getBean(HikariDataSource.class);
              Connection connection = pool.getConnection();
              Connection physical = connection.unwrap(org.h2.jdbc.JdbcConnection.class);
              pool.evictConnection(connection);
              await().until(physical::isClosed);
            });
  }

  @Test
  void keepWarmFollowsARoutersTenants() {
    AtomicInteger gone = new AtomicInteger();
    AtomicInteger shared = new AtomicInteger();
    Starter.PLAIN
        .withPropertyValues("patience.datasource.keep-warm=20ms")
        .withBean("shared", DataSource.class, () -> new Counting(shared))
        .withBean(
            Router.class,
            () -> {
              Router router = new Router();
              router.setTargetDataSources(Map.of());
              return router;
            })
        .run(
            context -> {
              Router router = context.getBean(Router.class);
              router.add("shared", context.getBean("shared", DataSource.class));
              router.add("gone", new Counting(gone));
              WeakReference<DataSource> tenant =
                  new WeakReference<>(router.getResolvedDataSources().get("gone"));
              DataSource[] held = {tenant.get()};
              awaitMore(gone);

              router.clear();
              awaitNoMore(gone);
              awaitMore(shared);

              router.add("back", held[0]);
              awaitMore(gone);

              router.clear();
              held[0] = null;
              await()
                  .until(
                      () -> {
                        System.gc();
                        return tenant.get() == null;
                      });
            });
    awaitNoMore(shared);
  }

  private static void awaitMore(AtomicInteger count) {
    int before = count.get();
    await().until(() -> count.get() > before + 1);
  }

  private static void awaitNoMore(AtomicInteger count) {
    await().during(Duration.ofMillis(400)).until(() -> count.getAndSet(0) == 0);
  }

  static class Counting extends AbstractDataSource {
    private final AtomicInteger connects;

    Counting(AtomicInteger connects) {
      this.connects = connects;
    }

    @Override
    public Connection getConnection() throws SQLException {
      connects.incrementAndGet();
      return finalClass().getConnection();
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
      return getConnection();
    }
  }

  private static Integer sessionOf(DataSource source) {
    return new JdbcTemplate(source).queryForObject("select session_id()", Integer.class);
  }

  static JdbcDataSource finalClass() {
    JdbcDataSource driver = new JdbcDataSource();
    driver.setURL("jdbc:h2:mem:driver");
    return driver;
  }

  private static void assertBounded(DataSource source) throws SQLException {
    try (Connection connection = source.getConnection();
        Deadline.Scope expired = Deadline.after(Duration.ZERO).attach()) {
      assertThatThrownBy(() -> connection.createStatement().execute("select 1"))
          .isInstanceOf(SQLTimeoutException.class);
    }
  }

  static class Router extends AbstractRoutingDataSource {
    private final ThreadLocal<String> tenant = new ThreadLocal<>();
    private final Map<Object, Object> targets = new HashMap<>();

    void add(String key, DataSource target) {
      targets.put(key, target);
      setTargetDataSources(targets);
      afterPropertiesSet();
    }

    void clear() {
      targets.clear();
      afterPropertiesSet();
    }

    void choose(String key) {
      tenant.set(key);
    }

    @Override
    protected Object determineCurrentLookupKey() {
      return tenant.get();
    }
  }

  @Configuration
  static class Tenants {
    @Bean
    HikariDataSource pool() {
      return Starter.pool("bean");
    }

    @Bean
    Router router() {
      Router router = new Router();
      router.setDefaultTargetDataSource(pool());
      router.add("bean", pool());
      router.add("inline", Starter.pool("inline"));
      return router;
    }

    @Bean
    DataSource lazy() {
      return new LazyConnectionDataSourceProxy(router());
    }
  }
}
