package dev.patience.spring;

import dev.patience.BudgetAudit;
import dev.patience.Budgeted;
import dev.patience.WorstCase;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Logs the audit's table for every DataSource and {@link Budgeted} bean, or fails on it. */
final class StartupAudit implements SmartInitializingSingleton {
  private static final Logger log = LoggerFactory.getLogger(BudgetAudit.class);

  private final ConfigurableListableBeanFactory beans;
  private final PatienceAuditProperties properties;
  private final Optional<Duration> budget;
  private final boolean observeOnly;

  StartupAudit(
      ConfigurableListableBeanFactory beans,
      PatienceAuditProperties properties,
      PatienceServerProperties server,
      PatienceProperties root) {
    this.beans = beans;
    this.properties = properties;
    this.budget = Durations.of(server.getBudget());
    this.observeOnly = root.isObserveOnly();
  }

  @Override
  public void afterSingletonsInstantiated() {
    BudgetAudit audit = beans.getBeanProvider(BudgetAudit.class).getIfUnique();
    if (audit == null) {
      Optional<Duration> callerWaits = Durations.of(properties.getCallerWaits()).or(() -> budget);
      if (callerWaits.isEmpty()) {
        if (properties.isFail()) {
          throw new IllegalArgumentException(
              "patience.audit.fail needs patience.audit.caller-waits or patience.server.budget");
        }
        return;
      }
      audit = ofBeans(callerWaits.get());
    }
    if (properties.isFail() && !observeOnly && !audit.fits()) {
      throw new IllegalStateException(
          "patience.audit.fail is set, and the time budget does not fit.\n" + audit);
    }
    if (audit.fits()) {
      log.info("{}", audit);
    } else {
      log.warn("{}", audit);
    }
  }

  private BudgetAudit ofBeans(Duration callerWaits) {
    BudgetAudit audit = BudgetAudit.callerWaits(callerWaits);
    if (!observeOnly
        && beans.containsBean(PatienceServerAutoConfiguration.POLICY)
        && beans.containsBean(PatienceServerAutoConfiguration.FILTER)) {
      budget.ifPresent(audit::enforcedDeadline);
    }
    Map<String, DataSource> sources = made(DataSource.class);
    Map<String, Budgeted> rows = new LinkedHashMap<>();
    // A pool gets one row, under its own name if it is a bean.
    Set<DataSource> listed = new HashSet<>(sources.values());
    sources.forEach(
        (bean, source) ->
            beans
                .getBean(DataSourceBeans.class)
                .behind(source, bean)
                .forEach(
                    (name, pool) -> {
                      if (pool == source || listed.add(pool)) {
                        rows.put(name, budgetOf(pool));
                      }
                    }));
    rows.putAll(made(Budgeted.class));
    rows.forEach(audit::add);
    return audit;
  }

  private static Budgeted budgetOf(DataSource source) {
    return DataSourceProxies.boundOf(source)
        .map(Budgeted.class::cast)
        .orElseGet(() -> WorstCase.unknown("a DataSource that is not bounded"));
  }

  /** A lazy bean is made early only if start-up depends on it. */
  private <T> Map<String, T> made(Class<T> type) {
    Map<String, T> made = new LinkedHashMap<>();
    for (String name : beans.getBeanNamesForType(type, false, properties.isFail())) {
      if (properties.isFail() || beans.containsSingleton(name)) {
        made.put(name, beans.getBean(name, type));
      }
    }
    return made;
  }
}
