package dev.patience.spring;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.sql.DataSource;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.SimpleDriverDataSource;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabase;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/** What is known of spring-jdbc's own DataSources. Loaded only when that library is there. */
final class SpringJdbc {
  private SpringJdbc() {}

  /** Returns whether this only passes calls on to other DataSources. */
  static boolean forwards(DataSource source) {
    return isRouter(source) || target(source) != null;
  }

  /** A subclass that keeps its targets to itself never resolves any, and counts as no router. */
  static boolean isRouter(DataSource source) {
    if (!(source instanceof AbstractRoutingDataSource)) {
      return false;
    }
    try {
      ((AbstractRoutingDataSource) source).getResolvedDataSources();
      return true;
    } catch (IllegalStateException unresolved) {
      return false;
    }
  }

  /** Returns whether this is known to read no thread-local. */
  static boolean connectsOnAnyThread(DataSource source) {
    return source.getClass() == DriverManagerDataSource.class
        || source.getClass() == SimpleDriverDataSource.class
        || source instanceof EmbeddedDatabase;
  }

  static @Nullable DataSource target(DataSource source) {
    return source instanceof DelegatingDataSource
        ? ((DelegatingDataSource) source).getTargetDataSource()
        : null;
  }

  /** Returns a router's targets by key, or nothing for any other DataSource. */
  static Map<String, DataSource> routes(DataSource source) {
    Map<String, DataSource> routes = new LinkedHashMap<>();
    if (isRouter(source)) {
      AbstractRoutingDataSource router = (AbstractRoutingDataSource) source;
      router
          .getResolvedDataSources()
          .forEach((key, target) -> routes.put(Objects.toString(key, "unnamed"), target));
      DataSource fallback = router.getResolvedDefaultDataSource();
      if (fallback != null && !routes.containsValue(fallback)) {
        routes.putIfAbsent("default", fallback);
      }
    }
    return routes;
  }

  /** Bounds what is behind a DataSource that {@link #forwards}. */
  static DataSource boundTargets(DataSource source, String name, Bounder bounder) {
    DataSource target = target(source);
    if (target != null) {
      DataSource bounded = bounder.bound(target, name);
      ((DelegatingDataSource) source).setTargetDataSource(bounded);
      bounder.nowForwards(source, List.of(bounded));
      return source;
    }
    return RouterTargets.bound((AbstractRoutingDataSource) source, name, bounder);
  }

  /** Sees to what is behind a DataSource that forwards. */
  interface Bounder {
    /** Bounds one DataSource, unless it is bounded already. */
    DataSource bound(DataSource source, String name);

    /** Hears of all its targets, each time that they change. */
    void nowForwards(DataSource forwarder, List<DataSource> targets);
  }
}
