package dev.patience.spring;

import dev.patience.jdbc.DeadlineDataSource;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Optional;
import javax.sql.DataSource;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.springframework.aop.framework.ProxyFactory;

/** Makes stand-ins that keep a DataSource's class, so that injection by that class still works. */
final class DataSourceProxies {
  private DataSourceProxies() {}

  /** Returns what lends through {@code bounded}, and is {@code target} in every other way. */
  static DataSource lendingThrough(DeadlineDataSource bounded, DataSource target) {
    return intercepted(target, call -> lend(call, bounded, target));
  }

  static DataSource intercepted(DataSource target, MethodInterceptor interceptor) {
    ProxyFactory factory = new ProxyFactory(target);
    factory.setProxyTargetClass(keepsClass(target));
    factory.addAdvice(interceptor);
    return (DataSource) SubclassLoaders.proxy(factory, target.getClass());
  }

  /** A final method would run on the stand-in's own fields, which are empty. */
  static boolean keepsClass(DataSource target) {
    Class<?> type = target.getClass();
    return !Modifier.isFinal(type.getModifiers())
        && Arrays.stream(type.getMethods())
            .filter(method -> method.getDeclaringClass() != Object.class)
            .map(Method::getModifiers)
            .noneMatch(modifiers -> Modifier.isFinal(modifiers) && !Modifier.isStatic(modifiers));
  }

  /** Returns the wrapper that this lends through, ours or the user's, if there is one. */
  static Optional<DeadlineDataSource> boundOf(DataSource source) {
    try {
      return source.isWrapperFor(DeadlineDataSource.class)
          ? Optional.of(source.unwrap(DeadlineDataSource.class))
          : Optional.empty();
    } catch (SQLException | RuntimeException cannotTell) {
      return Optional.empty(); // As from a router that has no key outside a request.
    }
  }

  private static @Nullable Object lend(
      MethodInvocation call, DeadlineDataSource bounded, DataSource target) throws Throwable {
    Object[] arguments = call.getArguments();
    for (int i = 0; i < arguments.length; i++) {
      // The bean knows its connections by identity or by class.
      if (arguments[i] instanceof Connection) {
        arguments[i] = bounded.targetOf((Connection) arguments[i]);
      }
    }
    switch (call.getMethod().getName()) {
      case "getConnection":
        if (arguments.length == 0) {
          return bounded.getConnection();
        }
        return Arrays.equals(
                call.getMethod().getParameterTypes(), new Class<?>[] {String.class, String.class})
            ? bounded.getConnection((String) arguments[0], (String) arguments[1])
            : call.proceed();
      case "isWrapperFor":
        return arguments[0] == DeadlineDataSource.class ? Boolean.TRUE : call.proceed();
      case "unwrap":
        return arguments[0] == DeadlineDataSource.class ? bounded : call.proceed();
      case "setMetricsTrackerFactory":
        // Keep-warm may be starting Hikari under this lock, and it would miss Boot's metrics.
        synchronized (target) {
          return call.proceed();
        }
      default:
        return call.proceed();
    }
  }
}
