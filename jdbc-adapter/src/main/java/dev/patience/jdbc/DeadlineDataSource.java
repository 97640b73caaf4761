package dev.patience.jdbc;

import dev.patience.Deadline;
import dev.patience.DeadlineExceededException;
import dev.patience.Listener;
import dev.patience.Retrier;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.Duration;
import java.util.Objects;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A DataSource that gives up when its caller does, and retries connecting until then.
 *
 * <pre>{@code
 * DeadlineDataSource db = DeadlineDataSource.wrap(dataSource);
 * try (Deadline.Scope scope = Deadline.after(Duration.ofSeconds(3)).attach();
 *     Connection connection = db.getConnection()) {
 *   ...
 * }
 * }</pre>
 *
 * <p>Running out of time is an {@link java.sql.SQLTimeoutException}, caused by a {@link
 * DeadlineExceededException}. Wrap a Hikari pool before its first use, so that Patience can make
 * its connections.
 */
public final class DeadlineDataSource implements DataSource, AutoCloseable {
  private final DataSource target;
  private final ConnectionSource source;
  private final Lender lender;
  private final SourceReporter reporter;
  private final boolean heard;
  private volatile boolean hasConnected;

  private DeadlineDataSource(DataSource target, Profile profile, boolean handOff) {
    this.target = target;
    this.source = ConnectionSource.of(target, profile, handOff);
    this.lender = Lender.of(target, profile.name);
    this.reporter = new SourceReporter(profile);
    this.heard = profile.isHeard();
  }

  /** Wraps a pool, a driver's DataSource or any other, with the default settings. */
  public static DeadlineDataSource wrap(DataSource dataSource) {
    return builder(dataSource).build();
  }

  /** As {@link #wrap}, with settings of your own. What is wrapped already keeps its settings. */
  public static Builder builder(DataSource dataSource) {
    return new Builder(Objects.requireNonNull(dataSource, "dataSource"));
  }

  /** Returns a connection before the current deadline. */
  @Override
  public Connection getConnection() throws SQLException {
    return acquire(Deadline.none(), null);
  }

  /**
   * Returns a connection before this deadline and the current one. Its statements obey both too.
   */
  public Connection getConnection(Deadline deadline) throws SQLException {
    return acquire(Objects.requireNonNull(deadline, "deadline"), null);
  }

  @Override
  public Connection getConnection(@Nullable String user, @Nullable String password)
      throws SQLException {
    return acquire(Deadline.none(), new Login(user, password));
  }

  private Connection acquire(Deadline deadline, @Nullable Login login) throws SQLException {
    try {
      Connection pooled =
          heard ? acquireAndReport(deadline, login) : source.acquire(deadline, login);
      // Behind a router, the target may be wrapped too. Its rules then hold, once.
      return pooled instanceof BoundedConnection
          ? ((BoundedConnection) pooled).alsoUnder(deadline)
          : new ConnectionProxy(pooled, new Loan(pooled, lender, reporter, deadline));
    } catch (DeadlineExceededException exceeded) {
      throw SqlErrors.outOfTime(exceeded);
    }
  }

  private Connection acquireAndReport(Deadline deadline, @Nullable Login login)
      throws SQLException {
    boolean first = !hasConnected || source.isEmpty();
    long start = System.nanoTime();
    Connection pooled = source.acquire(deadline, login);
    if (first) {
      hasConnected = true;
    }
    reporter.connected(System.nanoTime() - start, first);
    return pooled;
  }

  /** Closes what is wrapped, if that can be closed. */
  @Override
  public void close() throws SQLException {
    if (target instanceof AutoCloseable) {
      try {
        ((AutoCloseable) target).close();
      } catch (Exception failure) {
        throw SqlErrors.rethrown(failure);
      }
    }
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    return type.isInstance(this) ? type.cast(this) : Wrappers.unwrap(target, type);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) throws SQLException {
    return type.isInstance(this) || Wrappers.leadsTo(target, type);
  }

  @Override
  public @Nullable PrintWriter getLogWriter() throws SQLException {
    return target.getLogWriter();
  }

  @Override
  public void setLogWriter(@Nullable PrintWriter writer) throws SQLException {
    target.setLogWriter(writer);
  }

  @Override
  public int getLoginTimeout() throws SQLException {
    return target.getLoginTimeout();
  }

  @Override
  public void setLoginTimeout(int seconds) throws SQLException {
    target.setLoginTimeout(seconds);
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    return target.getParentLogger();
  }

  /** A DataSource's settings. Each one refuses nonsense when it is set. */
  public static final class Builder {
    private final DataSource target;
    private @Nullable String name;
    private boolean serverless;
    private boolean handOff;
    private @Nullable Duration limit;
    private @Nullable Retrier retrier;
    private Listener listener = Listener.all();

    private Builder(DataSource target) {
      this.target = target;
    }

    /** Sets the name that failures and logs give. The default is the pool's, or "database". */
    public Builder name(String name) {
      if (Objects.requireNonNull(name, "name").isBlank()) {
        throw new IllegalArgumentException("name must not be blank");
      }
      this.name = name;
      return this;
    }

    /** For a database that pauses when idle: keeps trying for 60 s, at most 2 s apart. */
    public Builder serverless() {
      this.serverless = true;
      return this;
    }

    /** Limits connecting as a whole: 15 s by default, or 60 s if serverless. A deadline wins. */
    public Builder limit(Duration limit) {
      if (Objects.requireNonNull(limit, "limit").isNegative() || limit.isZero()) {
        throw new IllegalArgumentException("limit must be positive, but was " + limit);
      }
      this.limit = limit;
      return this;
    }

    /**
     * Connects with your own attempts and waits. The {@link #limit} still holds, and a failure such
     * as a wrong password is still not retried.
     */
    public Builder retrier(Retrier retrier) {
      this.retrier = Objects.requireNonNull(retrier, "retrier");
      return this;
    }

    /**
     * Calls a DataSource of an unknown class on other threads, so that a stalled handshake cannot
     * hold the caller. Never use it for one that reads a thread-local, as routers do.
     */
    public Builder handOff() {
      this.handOff = true;
      return this;
    }

    /** Adds a listener, for getting connections and for statements that are stopped. */
    public Builder listener(Listener listener) {
      this.listener = Listener.all(this.listener, listener);
      return this;
    }

    /** Returns the DataSource. It connects at its first use. */
    public DeadlineDataSource build() {
      if (target instanceof DeadlineDataSource || ConnectionSource.isFed(target)) {
        warnOfIgnoredSettings();
      }
      if (target instanceof DeadlineDataSource) {
        return (DeadlineDataSource) target;
      }
      String chosen = name == null ? ConnectionSource.nameOf(target) : name;
      Profile profile = new Profile(chosen, serverless, limit, retrier, listener);
      return new DeadlineDataSource(target, profile, handOff);
    }

    private void warnOfIgnoredSettings() {
      if (name != null
          || serverless
          || handOff
          || limit != null
          || retrier != null
          || !listener.equals(Listener.all())) {
        LoggerFactory.getLogger(DeadlineDataSource.class)
            .warn(
                "This DataSource is wrapped already, and keeps the settings of its first wrapping");
      }
    }
  }
}
