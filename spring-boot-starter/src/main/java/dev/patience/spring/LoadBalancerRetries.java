package dev.patience.spring;

import dev.patience.Deadline;
import dev.patience.OutcomeUnknown;
import dev.patience.http.ClientAdapter;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.cloud.client.loadbalancer.LoadBalancedRetryContext;
import org.springframework.cloud.client.loadbalancer.LoadBalancedRetryFactory;
import org.springframework.cloud.client.loadbalancer.LoadBalancedRetryPolicy;
import org.springframework.cloud.client.loadbalancer.RetryableStatusCodeException;
import org.springframework.http.HttpRequest;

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
          LoadBalancedRetryContext context = (LoadBalancedRetryContext) call.getArguments()[0];
          return mustStop(context.getRequest(), context.getLastThrowable())
              ? false
              : call.proceed();
        });
  }

  private static boolean mustStop(HttpRequest request, @Nullable Throwable last) {
    if (last instanceof RetryableStatusCodeException && !isIdempotent(request)) {
      return true;
    }
    return last != null && (OutcomeUnknown.isMarked(last) || Deadline.current().isExpired());
  }

  private static boolean isIdempotent(HttpRequest request) {
    return ClientAdapter.isIdempotent(
        request.getMethodValue(), name -> Optional.ofNullable(request.getHeaders().getFirst(name)));
  }
}
