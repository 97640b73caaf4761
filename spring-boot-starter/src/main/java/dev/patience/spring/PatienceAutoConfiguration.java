package dev.patience.spring;

import dev.patience.micrometer.PatienceMetrics;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;

/** What every integration shares: the properties, the listeners and the metrics. */
@AutoConfiguration
@Conditional(WhenEnabled.class)
@EnableConfigurationProperties(PatienceProperties.class)
public class PatienceAutoConfiguration {
  @Bean
  ListenerBeans patienceListenerBeans(ListableBeanFactory beans) {
    return new ListenerBeans(beans);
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
