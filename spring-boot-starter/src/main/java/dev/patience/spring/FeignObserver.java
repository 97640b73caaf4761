package dev.patience.spring;

import dev.patience.Deadline;
import feign.Capability;
import feign.InvocationHandlerFactory;
import java.lang.reflect.InvocationHandler;
import org.springframework.util.ReflectionUtils;

/**
 * Reports a Feign call that ends after its deadline. Public only since Feign calls it by
 * reflection.
 */
public final class FeignObserver implements Capability {
  FeignObserver() {}

  @Override
  public InvocationHandlerFactory enrich(InvocationHandlerFactory factory) {
    return (target, dispatch) -> {
      InvocationHandler handler = factory.create(target, dispatch);
      return (proxy, method, arguments) -> {
        if (ReflectionUtils.isEqualsMethod(method)) {
          return proxy == arguments[0];
        }
        boolean sends = !method.isDefault() && !ReflectionUtils.isObjectMethod(method);
        Deadline deadline = sends ? Deadline.current() : Deadline.none();
        try {
          return handler.invoke(proxy, method, arguments);
        } finally {
          deadline.reportIfOverdue("http");
        }
      };
    };
  }
}
