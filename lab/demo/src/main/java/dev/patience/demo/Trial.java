package dev.patience.demo;

import dev.patience.Deadline;
import dev.patience.jdbc.DeadlineDataSource;
import dev.patience.jdbc.hikari.DeadlineHikari;
import dev.patience.rig.FaultProxy;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Function;

/** A cold data source, behind a proxy of its own. */
final class Trial implements AutoCloseable {
  static final Duration CALLER_WAITS = Duration.ofSeconds(3);

  final FaultProxy proxy;
  final DeadlineDataSource source;

  Trial(Target target, boolean pooled, Consumer<FaultProxy> fault) {
    this(
        target,
        fault,
        proxy ->
            pooled
                ? DeadlineHikari.create(target.coldPool(proxy))
                : DeadlineDataSource.wrap(target.driversDataSource(proxy)));
  }

  /** The fault is in place before the source exists, in case it connects early. */
  Trial(Target target, Consumer<FaultProxy> fault, Function<FaultProxy, DeadlineDataSource> make) {
    proxy = target.newProxy();
    fault.accept(proxy);
    source = make.apply(proxy);
  }

  /** Connects and runs one query, under the caller's deadline. */
  Outcome call() {
    long start = System.nanoTime();
    try (Deadline.Scope scope = Deadline.after(CALLER_WAITS, "the demo").attach()) {
      Target.query(source);
      return new Outcome(start, null);
    } catch (SQLException e) {
      return new Outcome(start, e);
    }
  }

  @Override
  public void close() throws SQLException {
    proxy.reset();
    proxy.resetLinks();
    try (proxy) {
      source.close();
    }
  }
}
