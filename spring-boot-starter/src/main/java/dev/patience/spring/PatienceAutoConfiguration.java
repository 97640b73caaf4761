package dev.patience.spring;

import dev.patience.micrometer.PatienceMetrics;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** What every integration shares: properties, listeners, metrics, DataSources and the audit. */
@AutoConfiguration
@Conditional(WhenEnabled.class)
@EnableConfigurationProperties({
  PatienceProperties.class,
  PatienceServerProperties.class,
  PatienceDataSourceProperties.class,
  PatienceHealthProperties.class,
  PatienceAuditProperties.class
})
public class PatienceAutoConfiguration {
  @Bean
  static BeanFactoryPostProcessor patienceUnknownNames(Environment environment) {
    return beans -> UnknownNames.refuse(environment);
  }

  @Bean
  ListenerBeans patienceListenerBeans(ListableBeanFactory beans) {
    return new ListenerBeans(beans);
  }

  @Bean
  static DataSourceBeans patienceDataSourceBeans(ConfigurableListableBeanFactory beans) {
    return new DataSourceBeans(beans);
  }

  @Bean
  StartupAudit patienceStartupAudit(
      ConfigurableListableBeanFactory beans,
      PatienceAuditProperties audit,
      PatienceServerProperties server,
      PatienceProperties root) {
    return new StartupAudit(beans, audit, server, root);
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = "io.micrometer.core.instrument.MeterRegistry")
  static class Metrics {
    @Bean
    @ConditionalOnMissingBean
    PatienceMetrics patienceMetrics() {
      return new PatienceMetrics();
    }
  }
}
