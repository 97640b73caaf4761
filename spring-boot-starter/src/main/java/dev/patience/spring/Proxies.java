package dev.patience.spring;

import java.lang.reflect.Modifier;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.ProxyFactory;

/** Hooks into one method of an object, which keeps its type wherever it can be subclassed. */
final class Proxies {
  private Proxies() {}

  static <T> T intercept(
      Class<T> type, T target, String method, MethodInterceptor hook, Class<?>... marks) {
    ProxyFactory proxy = new ProxyFactory(target);
    for (Class<?> mark : marks) {
      proxy.addInterface(mark);
    }
    int modifiers = target.getClass().getModifiers();
    proxy.setProxyTargetClass(Modifier.isPublic(modifiers) && !Modifier.isFinal(modifiers));
    MethodInterceptor chosen =
        call -> call.getMethod().getName().equals(method) ? hook.invoke(call) : call.proceed();
    proxy.addAdvice(chosen);
    return type.cast(proxy.getProxy(Proxies.class.getClassLoader()));
  }
}
