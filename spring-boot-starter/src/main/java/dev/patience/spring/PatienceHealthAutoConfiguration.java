package dev.patience.spring;

import java.util.LinkedHashMap;
import java.util.Map;
import javax.sql.DataSource;
import org.springframework.boot.actuate.autoconfigure.health.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.actuate.autoconfigure.jdbc.DataSourceHealthIndicatorProperties;
import org.springframework.boot.actuate.health.HealthContributor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/** Keeps the health endpoint's database check within a budget of its own. */
@AutoConfiguration(
    after = {PatienceAutoConfiguration.class, DataSourceAutoConfiguration.class},
    beforeName =
        "org.springframework.boot.actuate.autoconfigure.jdbc.DataSourceHealthContributorAutoConfiguration")
@ConditionalOnClass(
    name = {
      "org.springframework.boot.actuate.autoconfigure.jdbc.DataSourceHealthIndicatorProperties",
      "org.springframework.jdbc.core.JdbcTemplate"
    })
@Conditional({WhenEnabled.class, PatienceHealthAutoConfiguration.WhenEnforcing.class})
public class PatienceHealthAutoConfiguration {
  @Bean
  @ConditionalOnBean(DataSource.class)
  @ConditionalOnEnabledHealthIndicator("db")
  @ConditionalOnMissingBean(name = {"dbHealthIndicator", "dbHealthContributor"})
  HealthContributor dbHealthContributor(
      Map<String, DataSource> beans, PatienceHealthProperties health, Environment environment) {
    Map<String, DataSource> sources = new LinkedHashMap<>(beans);
    if (Binder.get(environment)
        .bindOrCreate("management.health.db", DataSourceHealthIndicatorProperties.class)
        .isIgnoreRoutingDataSources()) {
      sources.values().removeIf(AbstractRoutingDataSource.class::isInstance);
    }
    return new DatabaseHealth(health.duration()).of(sources);
  }

  static final class WhenEnforcing implements Condition {
    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
      return !Binder.get(context.getEnvironment())
          .bind("patience.observe-only", Boolean.class)
          .orElse(false);
    }
  }
}
