package dev.patience.spring;

import dev.patience.Listener;
import dev.patience.jdbc.DeadlineDataSource;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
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

  private static final Logger log = LoggerFactory.getLogger(DataSourceBeans.class);

  private final ConfigurableListableBeanFactory beans;
  private final boolean springJdbc;

  /** One pool may be met as a bean and behind several routers. Weak, since tenants come and go. */
  private final Map<DataSource, WeakReference<DataSource>> standIns = new WeakHashMap<>();

  private final KeptWarm keptWarm = new KeptWarm();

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
    DataSource standIn = settings.bound(source, name);
    if (settings.interval.isPresent()) {
      keptWarm.addBean(source, standIn);
    }
    return standIn;
  }

  @Override
  public boolean requiresDestruction(Object bean) {
    return bean instanceof DataSource;
  }

  @Override
  public void postProcessBeforeDestruction(Object bean, String name) {
    keptWarm.removeBean(bean);
  }

  /** For prototypes and the products of factory beans, whose end Spring does not announce. */
  @Override
  public void destroy() {
    keptWarm.stopAll();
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

  /** Read late, since Boot would not bind properties that a post-processor is built with. */
  private final class Settings implements SpringJdbc.Bounder {
    final PatienceDataSourceProperties properties =
        beans.getBean(PatienceDataSourceProperties.class);
    final Optional<Duration> interval = Durations.of(properties.getKeepWarm());
    private final boolean observeOnly = beans.getBean(PatienceProperties.class).isObserveOnly();
    private final Listener listener = beans.getBean(ListenerBeans.class).combined();

    @Override
    public void nowForwards(DataSource forwarder, List<DataSource> targets) {
      if (interval.isPresent()) {
        keptWarm.setTargets(forwarder, targets);
      }
    }

    @Override
    public DataSource bound(DataSource source, String name) {
      if (source instanceof ScopedObject || (AopUtils.isAopProxy(source) && forwards(source))) {
        return source; // A bean, which was seen to when it was made.
      }
      synchronized (standIns) {
        WeakReference<DataSource> known = standIns.get(source);
        DataSource standIn = known == null ? null : known.get();
        if (standIn == null) {
          standIn = standInFor(source, name);
          standIns.put(source, new WeakReference<>(standIn));
        }
        return standIn;
      }
    }

    private DataSource standInFor(DataSource source, String name) {
      if (forwards(source)) {
        return SpringJdbc.boundTargets(source, name, this);
      }
      if (DataSourceProxies.boundOf(source).isPresent()) {
        return source;
      }
      DeadlineDataSource bounded = build(source, name);
      DataSource standIn = DataSourceProxies.lendingThrough(bounded, source);
      if (interval.isPresent()) {
        keptWarm.addPool(standIn, bounded);
      }
      return standIn;
    }

    private DeadlineDataSource build(DataSource source, String name) {
      DeadlineDataSource.Builder builder =
          DeadlineDataSource.builder(source).name(name).listener(listener);
      Durations.of(properties.getLimit()).ifPresent(builder::limit);
      if (properties.isServerless()) {
        builder.serverless();
      }
      if (observeOnly) {
        builder.observeOnly();
      }
      if (springJdbc && SpringJdbc.connectsOnAnyThread(source)) {
        builder.handOff();
      }
      interval.ifPresent(builder::keepWarm);
      return builder.build();
    }
  }
}
