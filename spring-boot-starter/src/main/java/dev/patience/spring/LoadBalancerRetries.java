package dev.patience.spring;

import dev.patience.Deadline;
import dev.patience.OutcomeUnknown;
import java.util.function.BooleanSupplier;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.cloud.client.loadbalancer.LoadBalancedRetryContext;
import org.springframework.cloud.client.loadbalancer.LoadBalancedRetryFactory;
import org.springframework.cloud.client.loadbalancer.LoadBalancedRetryPolicy;

/**
 * Lets Spring Cloud's load balancer go on to another instance, but not with a request that may have
 * arrived, and not after the deadline.
 */
final class LoadBalancerRetries implements BeanPostProcessor {
  private final BooleanSupplier observeOnly;

  LoadBalancerRetries(BooleanSupplier observeOnly) {
    this.observeOnly = observeOnly;
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    if (!(bean instanceof LoadBalancedRetryFactory) || observeOnly.getAsBoolean()) {
      return bean;
    }
    return Proxies.intercept(
        LoadBalancedRetryFactory.class,
        (LoadBalancedRetryFactory) bean,
        "createRetryPolicy",
        call -> {
          Object policy = call.proceed();
          return policy == null ? null : restrain((LoadBalancedRetryPolicy) policy);
        });
  }

  /** Spring Cloud asks this one question before every retry, on the same instance too. */
  private static LoadBalancedRetryPolicy restrain(LoadBalancedRetryPolicy policy) {
    return Proxies.intercept(
        LoadBalancedRetryPolicy.class,
        policy,
        "canRetryNextServer",
        call -> {
          Throwable last = ((LoadBalancedRetryContext) call.getArguments()[0]).getLastThrowable();
          boolean stop =
              last != null && (OutcomeUnknown.isMarked(last) || Deadline.current().isExpired());
          return stop ? false : call.proceed();
        });
  }
}
