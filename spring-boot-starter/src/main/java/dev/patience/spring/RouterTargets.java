package dev.patience.spring;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.sql.DataSource;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.util.ReflectionUtils;

/**
 * Keeps a router's targets bounded, also those that are no beans and those that are added later.
 *
 * <p>It changes the router's resolved map. The public setter would cut the router off from the map
 * that its owner adds tenants to.
 */
final class RouterTargets implements MethodInterceptor {
  private static final Field RESOLVED = field("resolvedDataSources");
  private static final Field DEFAULT = field("resolvedDefaultDataSource");

  private final AbstractRoutingDataSource router;
  private final String name;
  private final SpringJdbc.Bounder bounder;
  private volatile @Nullable Map<Object, DataSource> seen;
  private volatile int seenSize;

  private RouterTargets(AbstractRoutingDataSource router, String name, SpringJdbc.Bounder bounder) {
    this.router = router;
    this.name = name;
    this.bounder = bounder;
  }

  static DataSource bound(
      AbstractRoutingDataSource router, String name, SpringJdbc.Bounder bounder) {
    RouterTargets targets = new RouterTargets(router, name, bounder);
    targets.boundNewOnes();
    return DataSourceProxies.keepsClass(router)
        ? DataSourceProxies.intercepted(router, targets)
        : router;
  }

  @Override
  public @Nullable Object invoke(MethodInvocation call) throws Throwable {
    boundNewOnes();
    Object result = call.proceed();
    boundNewOnes(); // This very call may have added or dropped a tenant.
    return result;
  }

  /** Each {@code afterPropertiesSet} makes a new map, and then fills it. */
  @SuppressWarnings({"unchecked", "ReferenceEquality"})
  private void boundNewOnes() {
    Map<Object, DataSource> targets =
        (Map<Object, DataSource>) ReflectionUtils.getField(RESOLVED, router);
    if (targets == null || (targets == seen && targets.size() == seenSize)) {
      return;
    }
    synchronized (this) {
      int size = targets.size();
      List<DataSource> all = new ArrayList<>();
      try {
        targets.replaceAll((key, target) -> bounder.bound(target, name + "." + key));
        targets.values().forEach(all::add);
      } catch (ConcurrentModificationException stillFilling) {
        return; // The next call sees the rest.
      }
      DataSource fallback = router.getResolvedDefaultDataSource();
      if (fallback != null) {
        DataSource bounded = bounder.bound(fallback, name + ".default");
        ReflectionUtils.setField(DEFAULT, router, bounded);
        all.add(bounded);
      }
      bounder.nowForwards(router, all);
      seenSize = size;
      seen = targets;
    }
  }

  private static Field field(String name) {
    Field field =
        Objects.requireNonNull(
            ReflectionUtils.findField(AbstractRoutingDataSource.class, name), name);
    ReflectionUtils.makeAccessible(field);
    return field;
  }
}
