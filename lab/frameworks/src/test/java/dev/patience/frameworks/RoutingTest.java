package dev.patience.frameworks;

import static dev.patience.frameworks.Stage.SLOW_QUERY;
import static dev.patience.frameworks.Stage.failureOf;
import static dev.patience.frameworks.Stage.inAmpleTime;
import static dev.patience.frameworks.Stage.inShortTime;
import static org.assertj.core.api.Assertions.assertThat;

import dev.patience.jdbc.DeadlineDataSource;
import java.util.Map;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.dao.QueryTimeoutException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.transaction.support.TransactionTemplate;

class RoutingTest {
  /** Where Patience stands, from the outside in. */
  enum Layers {
    PATIENCE_ROUTER,
    PATIENCE_LAZY_ROUTER,
    LAZY_PATIENCE_ROUTER,
    LAZY_ROUTER_PATIENCE
  }

  private final Stage stage = new Stage();
  private final ThreadLocal<String> tenant = new ThreadLocal<>();

  @AfterEach
  void closeStage() {
    stage.close();
  }

  @ParameterizedTest
  @EnumSource
  void eachCallerReachesItsOwnTenant(Layers layers) {
    JdbcTemplate jdbc = new JdbcTemplate(build(layers));

    for (String name : new String[] {"north", "south", "north"}) {
      tenant.set(name);
      inAmpleTime(() -> assertThat(tenantReached(jdbc)).isEqualTo(name));
    }
  }

  /** A lazy proxy that Patience wraps connects inside a statement, and those are never retried. */
  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "PATIENCE_LAZY_ROUTER")
  void aRetryAfterABlipReachesTheSameTenant(Layers layers) {
    JdbcTemplate jdbc = new JdbcTemplate(build(layers));
    tenant.set("south");
    Blip.RESET.strike(stage.proxy);

    inAmpleTime(() -> assertThat(tenantReached(jdbc)).isEqualTo("south"));
    assertThat(stage.proxy.faultBeganAt()).isPresent();
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "PATIENCE_ROUTER")
  void aLazyTransactionPicksItsTenantAtItsFirstStatement(Layers layers) {
    DataSource source = build(layers);
    TransactionTemplate transaction =
        new TransactionTemplate(new DataSourceTransactionManager(source));
    tenant.set("north");

    inAmpleTime(
        () ->
            transaction.executeWithoutResult(
                status -> {
                  assertThat(stage.proxy.connections()).isEmpty();
                  tenant.set("south");
                  assertThat(tenantReached(new JdbcTemplate(source))).isEqualTo("south");
                }));
  }

  @ParameterizedTest
  @EnumSource
  void aTenantsQueryStopsAtTheDeadline(Layers layers) {
    JdbcTemplate jdbc = new JdbcTemplate(build(layers));
    tenant.set("south");
    assertThat(tenantReached(jdbc)).isEqualTo("south");

    assertThat(failureOf(() -> inShortTime(() -> jdbc.execute(SLOW_QUERY))))
        .isInstanceOf(QueryTimeoutException.class);
    stage.awaitSlowQueryGone();
  }

  private DataSource build(Layers layers) {
    switch (layers) {
      case PATIENCE_ROUTER:
        return DeadlineDataSource.wrap(router(pool -> pool));
      case PATIENCE_LAZY_ROUTER:
        return DeadlineDataSource.wrap(lazy(router(pool -> pool)));
      case LAZY_PATIENCE_ROUTER:
        return lazy(DeadlineDataSource.wrap(router(pool -> pool)));
      default:
        return lazy(router(DeadlineDataSource::wrap));
    }
  }

  private DataSource router(UnaryOperator<DataSource> eachPool) {
    AbstractRoutingDataSource router =
        new AbstractRoutingDataSource() {
          @Override
          protected Object determineCurrentLookupKey() {
            return tenant.get();
          }
        };
    router.setTargetDataSources(
        Map.of(
            "north",
            eachPool.apply(stage.pool("north")),
            "south",
            eachPool.apply(stage.pool("south"))));
    router.afterPropertiesSet();
    return router;
  }

  /** Told the defaults, the proxy does not connect to find them out. */
  private static DataSource lazy(DataSource target) {
    LazyConnectionDataSourceProxy lazy = new LazyConnectionDataSourceProxy();
    lazy.setTargetDataSource(target);
    lazy.setDefaultAutoCommit(true);
    lazy.setDefaultTransactionIsolationName("TRANSACTION_READ_COMMITTED");
    lazy.afterPropertiesSet();
    return lazy;
  }

  private static String tenantReached(JdbcTemplate jdbc) {
    return jdbc.queryForObject("show application_name", String.class);
  }
}
