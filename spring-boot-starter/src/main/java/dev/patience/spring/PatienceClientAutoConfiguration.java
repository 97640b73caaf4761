package dev.patience.spring;

import dev.patience.http.ClientPolicy;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.cloud.openfeign.FeignBuilderCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.client.RestTemplate;

/** Bounds the HTTP clients that Boot and Spring Cloud build. */
@AutoConfiguration(after = PatienceAutoConfiguration.class)
@Conditional(WhenEnabled.class)
@EnableConfigurationProperties(ClientProperties.class)
public class PatienceClientAutoConfiguration {
  @Bean
  @ConditionalOnMissingBean
  ClientPolicy patienceClientPolicy(ClientProperties properties, ListenerBeans listeners) {
    return properties.toPolicy().listener(listeners.combined());
  }

  @Bean
  Transports patienceTransports(ClientPolicy policy, ConfigurableListableBeanFactory beans) {
    return new Transports(policy, beans);
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(RestTemplate.class)
  static class ForRestTemplate {
    @Bean
    @ConditionalOnMissingBean(name = "patienceRestTemplateCustomizer")
    RestTemplates patienceRestTemplateCustomizer(
        PatienceProperties properties, Transports transports) {
      return new RestTemplates(transports, properties.isObserveOnly());
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = {"feign.Feign", "org.springframework.cloud.openfeign.FeignContext"})
  static class ForFeign {
    @Bean
    @ConditionalOnMissingBean(name = "patienceFeignCustomizer")
    FeignBuilderCustomizer patienceFeignCustomizer(
        PatienceProperties properties, Transports transports) {
      return properties.isObserveOnly()
          ? builder -> builder.addCapability(new FeignObserver())
          : new FeignClients(transports);
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(
      name = {
        "org.springframework.cloud.client.loadbalancer.LoadBalancedRetryFactory",
        "org.springframework.retry.RetryContext"
      })
  static class ForLoadBalancer {

    @Bean
    @ConditionalOnMissingBean(name = "patienceLoadBalancerRetries")
    static LoadBalancerRetries patienceLoadBalancerRetries(
        ObjectProvider<PatienceProperties> properties) {
      return new LoadBalancerRetries(() -> properties.getObject().isObserveOnly());
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = "org.springframework.web.reactive.function.client.WebClient")
  static class ForWebClient {
    @Bean
    @ConditionalOnMissingBean(name = "patienceWebClientCustomizer")
    WebClients patienceWebClientCustomizer(PatienceProperties properties, Transports transports) {
      return new WebClients(transports, properties.isObserveOnly());
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(
      name = {
        "org.springframework.web.reactive.function.client.WebClient",
        "org.springframework.web.servlet.DispatcherServlet"
      })
  static class ForWebClientInMvc {
    @Bean
    @ConditionalOnMissingBean(name = "patienceReactiveReturnValues")
    static ReactiveReturnValues patienceReactiveReturnValues() {
      return new ReactiveReturnValues();
    }
  }
}
