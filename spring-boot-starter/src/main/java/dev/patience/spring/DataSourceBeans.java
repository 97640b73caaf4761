package dev.patience.spring;

import dev.patience.Deadline;
import dev.patience.KeepWarm;
import dev.patience.Listener;
import dev.patience.jdbc.DeadlineDataSource;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.aop.scope.ScopedObject;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.DestructionAwareBeanPostProcessor;
import org.springframework.core.PriorityOrdered;
import org.springframework.util.ClassUtils;

/** Bounds every DataSource bean, once. */
final class DataSourceBeans
    implements DestructionAwareBeanPostProcessor,
        SmartInitializingSingleton,
        DisposableBean,
        PriorityOrdered {
  private static final Duration LONGEST_DEFAULT_LIMIT = Duration.ofMinutes(1);
  private static final Logger log = LoggerFactory.getLogger(DataSourceBeans.class);

  private final ConfigurableListableBeanFactory beans;
  private final boolean springJdbc;

  /** One pool may be met as a bean and behind several routers. Weak, since tenants come and go. */
  private final Map<DataSource, WeakReference<DataSource>> standIns = new WeakHashMap<>();

  private final Map<Object, List<AutoCloseable>> keptWarm =
      Collections.synchronizedMap(new IdentityHashMap<>());

  DataSourceBeans(ConfigurableListableBeanFactory beans) {
    this.beans = beans;
    this.springJdbc =
        ClassUtils.isPresent(
            "org.springframework.jdbc.core.JdbcTemplate", beans.getBeanClassLoader());
  }

  /** Before tracing and logging wrappers, which would hide the pool. */
  @Override
  public int getOrder() {
    return LOWEST_PRECEDENCE;
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    // The target of a scoped proxy comes here by itself.
    if (!(bean instanceof DataSource) || bean instanceof ScopedObject) {
      return bean;
    }
    DataSource source = (DataSource) bean;
    Settings settings = new Settings();
    if (settings.properties.getExclude().contains(name) || needsItsFinalClass(source, name)) {
      synchronized (standIns) {
        standIns.put(source, new WeakReference<>(source));
      }
      return source;
    }
    return settings.bound(source, name, source);
  }

  @Override
  public boolean requiresDestruction(Object bean) {
    return bean instanceof DataSource;
  }

  @Override
  public void postProcessBeforeDestruction(Object bean, String name) {
    stopProbing(bean);
  }

  /** For prototypes and the products of factory beans, whose end Spring does not announce. */
  @Override
  public void destroy() {
    Arrays.stream(keptWarm.keySet().toArray()).forEach(this::stopProbing);
  }

  private void stopProbing(Object bean) {
    for (AutoCloseable warm : keptWarm.getOrDefault(bean, List.of())) {
      try {
        warm.close();
      } catch (Exception failure) {
        log.warn("Could not close a DataSource", failure);
      }
    }
    keptWarm.remove(bean);
  }

  @Override
  public void afterSingletonsInstantiated() {
    List<String> known = List.of(beans.getBeanNamesForType(DataSource.class));
    for (String name : beans.getBean(PatienceDataSourceProperties.class).getExclude()) {
      if (!known.contains(name)) {
        throw new IllegalArgumentException(
            "patience.datasource.exclude: '" + name + "' is none of the DataSource beans " + known);
      }
    }
  }

  /** Returns what a DataSource's connections really come from, each under a name. */
  Map<String, DataSource> behind(DataSource source, String name) {
    if (!forwards(source)) {
      return Map.of(name, source);
    }
    DataSource target = SpringJdbc.target(source);
    if (target != null) {
      return behind(target, name);
    }
    Map<String, DataSource> all = new LinkedHashMap<>();
    SpringJdbc.routes(source).forEach((key, route) -> all.putAll(behind(route, name + "." + key)));
    return all;
  }

  private boolean forwards(DataSource source) {
    return springJdbc && SpringJdbc.forwards(source);
  }

  private boolean needsItsFinalClass(DataSource source, String name) {
    if (DataSourceProxies.keepsClass(source)
        || forwards(source)
        || source instanceof DeadlineDataSource
        || !beans.containsBeanDefinition(name)
        || beans.isFactoryBean(name)) {
      return false;
    }
    Class<?> declared = beans.getMergedBeanDefinition(name).getResolvableType().toClass();
    if (declared.isInterface() || !DataSource.class.isAssignableFrom(declared)) {
      return false;
    }
    log.warn(
        "{} is not bounded: it is declared as {}, which is final or has final methods. Declare the bean as a DataSource.",
        name,
        declared.getName());
    return true;
  }

  private boolean closesWithTheContext(String name) {
    return beans.containsBeanDefinition(name)
        && !beans.isFactoryBean(name)
        && !beans.getMergedBeanDefinition(name).isPrototype()
        && !"".equals(beans.getMergedBeanDefinition(name).getDestroyMethodName());
  }

  /** Read late, since Boot would not bind properties that a post-processor is built with. */
  private final class Settings {
    final PatienceDataSourceProperties properties =
        beans.getBean(PatienceDataSourceProperties.class);
    private final boolean observeOnly = beans.getBean(PatienceProperties.class).isObserveOnly();
    private final Listener listener = beans.getBean(ListenerBeans.class).combined();

    /** The owner is the bean that this DataSource is, or is behind. */
    DataSource bound(DataSource source, String name, DataSource owner) {
      if (source instanceof ScopedObject || (AopUtils.isAopProxy(source) && forwards(source))) {
        return source; // A bean, which was seen to when it was made.
      }
      synchronized (standIns) {
        WeakReference<DataSource> known = standIns.get(source);
        DataSource standIn = known == null ? null : known.get();
        if (standIn == null) {
          standIn = standInFor(source, name, owner);
          standIns.put(source, new WeakReference<>(standIn));
        }
        return standIn;
      }
    }

    private DataSource standInFor(DataSource source, String name, DataSource owner) {
      if (forwards(source)) {
        return SpringJdbc.boundTargets(source, name, (target, key) -> bound(target, key, owner));
      }
      return DataSourceProxies.boundOf(source).isPresent()
          ? source
          : DataSourceProxies.lendingThrough(build(source, name, owner), source);
    }

    private DeadlineDataSource build(DataSource source, String name, DataSource owner) {
      DeadlineDataSource.Builder builder =
          DeadlineDataSource.builder(source).name(name).listener(listener);
      Optional<Duration> limit = Durations.of(properties.getLimit());
      limit.ifPresent(builder::limit);
      if (properties.isServerless()) {
        builder.serverless();
      }
      if (observeOnly) {
        builder.observeOnly();
      }
      if (springJdbc && SpringJdbc.connectsOnAnyThread(source)) {
        builder.handOff();
      }
      Optional<Duration> interval = Durations.of(properties.getKeepWarm());
      if (interval.isEmpty()) {
        return builder.build();
      }
      List<AutoCloseable> toStop =
          keptWarm.computeIfAbsent(owner, bean -> new CopyOnWriteArrayList<>());
      if (source == owner && closesWithTheContext(name)) {
        DeadlineDataSource warm = builder.keepWarm(interval.get()).build();
        toStop.add(warm);
        return warm;
      }
      // A DataSource's own keep-warm ends only by closing the pool, and this one may be shared.
      DeadlineDataSource bounded = builder.build();
      toStop.add(
          KeepWarm.builder(name, () -> bounded.checkHealth(Deadline.none()))
              .every(interval.get())
              .timeout(limit.orElse(LONGEST_DEFAULT_LIMIT))
              .listener(listener)
              .start());
      return bounded;
    }
  }
}
