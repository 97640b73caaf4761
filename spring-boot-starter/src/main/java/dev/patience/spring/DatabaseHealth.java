package dev.patience.spring;

import dev.patience.Daemons;
import dev.patience.Deadline;
import dev.patience.jdbc.DeadlineDataSource;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.springframework.boot.actuate.health.CompositeHealthContributor;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthContributor;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.actuate.health.NamedContributor;
import org.springframework.boot.actuate.jdbc.DataSourceHealthIndicator;
import org.springframework.jdbc.datasource.UserCredentialsDataSourceAdapter;

/**
 * Takes the place of Boot's {@code db} check, with the same names. Several silent databases share
 * one budget without starving a healthy one.
 */
final class DatabaseHealth {
  private static final int MOST_THREADS = 256;

  private final Executor threads = Daemons.pool("health", MOST_THREADS);
  private final Duration budget;

  DatabaseHealth(Duration budget) {
    this.budget = budget;
  }

  HealthContributor of(Map<String, DataSource> sources) {
    if (sources.size() != 1) {
      return new Composite(() -> sources);
    }
    DataSource only = sources.values().iterator().next();
    return SpringJdbc.isRouter(probed(only))
        ? new Composite(() -> SpringJdbc.routes(probed(only)))
        : (HealthIndicator) () -> new Round().indicator(probed(only)).health();
  }

  /** A lazy proxy would say UP unasked. An adapter that holds the login cannot be skipped. */
  private static DataSource probed(DataSource source) {
    DataSource target = SpringJdbc.target(source);
    return target == null || source instanceof UserCredentialsDataSourceAdapter
        ? source
        : probed(target);
  }

  private static Health probe(DataSource source, Deadline deadline) throws SQLException {
    Optional<DeadlineDataSource> bounded =
        SpringJdbc.forwards(source) ? Optional.empty() : DataSourceProxies.boundOf(source);
    if (bounded.isEmpty()) {
      return deadline.wrapSupplier(new DataSourceHealthIndicator(source)::health).get();
    }
    bounded.get().checkHealth(deadline);
    return Health.up().build();
  }

  /** Begins a new round each time that it is read. */
  private final class Composite implements CompositeHealthContributor {
    private final Supplier<Map<String, DataSource>> sources;

    Composite(Supplier<Map<String, DataSource>> sources) {
      this.sources = sources;
    }

    @Override
    public @Nullable HealthContributor getContributor(String name) {
      DataSource source = sources.get().get(name);
      return source == null ? null : of(Map.of(name, source));
    }

    @Override
    public Iterator<NamedContributor<HealthContributor>> iterator() {
      return new Round().composite(sources.get()).iterator();
    }
  }

  /**
   * The probes of one report. Each starts when it is asked for, since a health group may leave out
   * a database that should sleep. Once a tenth of the budget is gone, all run side by side.
   */
  private final class Round {
    private final Map<DataSource, FutureTask<Health>> probes = new HashMap<>();
    private final Set<FutureTask<Health>> started = new HashSet<>();
    private volatile Deadline end = Deadline.none();

    CompositeHealthContributor composite(Map<String, DataSource> sources) {
      Map<String, HealthContributor> parts = new LinkedHashMap<>();
      sources.forEach(
          (name, source) -> {
            DataSource probed = probed(source);
            parts.put(
                name,
                SpringJdbc.isRouter(probed)
                    ? composite(SpringJdbc.routes(probed))
                    : indicator(probed));
          });
      return CompositeHealthContributor.fromMap(parts);
    }

    HealthIndicator indicator(DataSource source) {
      // The probe ends a little early, so that its own failure is the one reported.
      FutureTask<Health> probe =
          probes.computeIfAbsent(
              source,
              key -> new FutureTask<>(() -> probe(source, end.minus(budget.dividedBy(10)))));
      return () -> resultOf(probe);
    }

    private synchronized void start(Collection<FutureTask<Health>> some) {
      if (!end.isBounded()) {
        end = Deadline.after(budget, "patience.health.budget");
      }
      for (FutureTask<Health> probe : some) {
        if (started.add(probe)) {
          threads.execute(probe);
        }
      }
    }

    private Health await(FutureTask<Health> probe)
        throws ExecutionException, InterruptedException, TimeoutException {
      start(List.of(probe));
      try {
        Deadline inTurn = end.minus(budget.minus(budget.dividedBy(10)));
        return probe.get(inTurn.remaining().toNanos(), TimeUnit.NANOSECONDS);
      } catch (TimeoutException slow) {
        start(probes.values());
        return probe.get(end.remaining().toNanos(), TimeUnit.NANOSECONDS);
      }
    }

    private Health resultOf(FutureTask<Health> probe) {
      try {
        return await(probe);
      } catch (ExecutionException failed) {
        return Health.down()
            .withException(Objects.requireNonNullElse(failed.getCause(), failed))
            .build();
      } catch (TimeoutException | RejectedExecutionException noAnswer) {
        return Health.down().withDetail("error", "No answer within patience.health.budget").build();
      } catch (InterruptedException interrupt) {
        Thread.currentThread().interrupt();
        return Health.unknown().build();
      }
    }
  }
}
