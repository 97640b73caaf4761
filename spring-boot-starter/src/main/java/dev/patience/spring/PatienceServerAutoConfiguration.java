package dev.patience.spring;

import dev.patience.http.ServerPolicy;
import dev.patience.http.servlet.DeadlineServletFilter;
import javax.servlet.DispatcherType;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.autoconfigure.web.servlet.ConditionalOnMissingFilterBean;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;

/** Gives each request of a servlet application its deadline. */
@AutoConfiguration(after = PatienceAutoConfiguration.class)
@Conditional(WhenEnabled.class)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
public class PatienceServerAutoConfiguration {
  static final String POLICY = "patienceServerPolicy";
  static final String FILTER = "patienceDeadlineFilter";

  /** Inside Boot's metrics, so that they count a 504, and outside sessions and security. */
  private static final int ORDER = Ordered.HIGHEST_PRECEDENCE + 2;

  @Bean(POLICY)
  @ConditionalOnMissingBean
  ServerPolicy patienceServerPolicy(PatienceServerProperties server) {
    return server.policy();
  }

  @Bean(FILTER)
  @ConditionalOnMissingFilterBean(DeadlineServletFilter.class)
  FilterRegistrationBean<DeadlineServletFilter> patienceDeadlineFilter(
      ServerPolicy policy, PatienceProperties properties, ListenerBeans listeners) {
    ServerPolicy used =
        properties.isObserveOnly() ? policy.observeOnly(listeners.combined()) : policy;
    FilterRegistrationBean<DeadlineServletFilter> filter =
        new FilterRegistrationBean<>(new DeadlineServletFilter(used));
    filter.setDispatcherTypes(DispatcherType.REQUEST, DispatcherType.ASYNC, DispatcherType.ERROR);
    filter.setOrder(ORDER);
    return filter;
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = "org.apache.catalina.startup.Tomcat")
  static class EmbeddedTomcat {
    @Bean
    @ConditionalOnMissingBean(name = "patienceTomcatQueue")
    TomcatQueue patienceTomcatQueue() {
      return new TomcatQueue();
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = "org.springframework.web.servlet.DispatcherServlet")
  static class Mvc {
    @Bean
    @ConditionalOnMissingBean(name = "patienceCallableFilter")
    FilterRegistrationBean<CallableDeadlineFilter> patienceCallableFilter() {
      return new FilterRegistrationBean<>(new CallableDeadlineFilter());
    }
  }
}
