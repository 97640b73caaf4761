package dev.patience.spring;

import dev.patience.jdbc.DeadlineDataSource;
import java.util.Collection;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import javax.sql.DataSource;
import org.springframework.aop.framework.AopProxyUtils;

/**
 * Lets keep-warm run for just the pools that some bean leads to. It closes none, since a pool that
 * a router has dropped is still its owner's.
 */
final class KeptWarm {
  /** Each bean's stand-in. */
  private final IdentityHashMap<Object, DataSource> beans = new IdentityHashMap<>();

  // Weak, since tenants come and go.
  private final Map<Object, List<DataSource>> targetsByForwarder = new WeakHashMap<>();
  private final Map<DataSource, DeadlineDataSource> poolsByStandIn = new WeakHashMap<>();

  private Set<DeadlineDataSource> running = Set.of();

  synchronized void addPool(DataSource standIn, DeadlineDataSource pool) {
    poolsByStandIn.put(standIn, pool);
  }

  synchronized void addBean(Object bean, DataSource standIn) {
    beans.put(bean, standIn);
    update();
  }

  synchronized void removeBean(Object bean) {
    beans.remove(bean);
    update();
  }

  synchronized void setTargets(DataSource forwarder, List<DataSource> targets) {
    targetsByForwarder.put(forwarder, targets);
    update();
  }

  synchronized void stopAll() {
    beans.clear();
    poolsByStandIn.values().forEach(DeadlineDataSource::pauseKeepWarm);
    running = Set.of();
  }

  private void update() {
    Set<DeadlineDataSource> reached = new HashSet<>();
    collect(beans.values(), reached, new HashSet<>());
    running.stream()
        .filter(pool -> !reached.contains(pool))
        .forEach(DeadlineDataSource::pauseKeepWarm);
    reached.forEach(DeadlineDataSource::resumeKeepWarm);
    running = reached;
  }

  private void collect(
      Collection<DataSource> standIns, Set<DeadlineDataSource> reached, Set<DataSource> seen) {
    for (DataSource standIn : standIns) {
      DeadlineDataSource pool = poolsByStandIn.get(standIn);
      if (pool != null) {
        reached.add(pool);
      } else if (seen.add(standIn)) {
        Object forwarder =
            Objects.requireNonNullElse(AopProxyUtils.getSingletonTarget(standIn), standIn);
        collect(targetsByForwarder.getOrDefault(forwarder, List.of()), reached, seen);
      }
    }
  }
}
