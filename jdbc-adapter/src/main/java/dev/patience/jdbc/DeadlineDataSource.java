package dev.patience.jdbc;

import dev.patience.Budgeted;
import dev.patience.Deadline;
import dev.patience.DeadlineExceededException;
import dev.patience.KeepWarm;
import dev.patience.Listener;
import dev.patience.Retrier;
import dev.patience.WorstCase;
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
public final class DeadlineDataSource implements DataSource, AutoCloseable, Budgeted {
  private final DataSource target;
  private final ConnectionSource source;
  private final Lender lender;
  private final SourceReporter reporter;
  private final boolean heard;
  private final HealthProbe probe;
  private volatile boolean hasConnected;

  // Guarded by this. There is no interval if keep-warm was never asked for, or after close().
  private @Nullable Duration warmEvery;
  private @Nullable KeepWarm keepWarm;

  private DeadlineDataSource(
      DataSource target, Profile profile, boolean handOff, @Nullable Duration interval) {
    this.target = target;
    this.source = ConnectionSource.of(target, profile, handOff);
    this.lender =
        profile.observesOnly
            ? new Lender(profile.name)
            : ForeignPool.lenderOf(target, profile.name);
    this.reporter = new SourceReporter(profile);
    this.heard = profile.isHeard();
    ForeignPool pool = source.pool();
    this.probe =
        new HealthProbe(
            () -> acquire(Deadline.none(), null),
            pool != null ? pool : new ForeignPool(target, profile.name),
            profile,
            interval);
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

  /**
   * Probes the database once, on this thread, as {@link Builder#keepWarm} does. It ends by this
   * deadline, the current one and the limit. A pool that is busy with callers passes.
   *
   * @throws SQLException if the database is down
   */
  public void checkHealth(Deadline deadline) throws SQLException {
    probe.run(Objects.requireNonNull(deadline, "deadline"));
  }

  /** Stops the probes of {@link Builder#keepWarm}, and leaves the pool open. */
  public synchronized void pauseKeepWarm() {
    if (keepWarm != null) {
      keepWarm.close();
      keepWarm = null;
    }
  }

  /** Undoes {@link #pauseKeepWarm}, unless this has been closed. */
  public synchronized void resumeKeepWarm() {
    if (keepWarm == null && warmEvery != null) {
      keepWarm = probe.keepWarm(warmEvery);
    }
  }

  private synchronized void keepWarmEvery(@Nullable Duration interval) {
    pauseKeepWarm();
    warmEvery = interval;
    resumeKeepWarm();
  }

  /**
   * Returns the wrapped DataSource's own connection behind one that this lent, for a method such as
   * Hikari's {@code evictConnection}. Nothing bounds it. Any other connection is returned as it is.
   */
  public Connection targetOf(Connection connection) {
    Loan loan =
        connection instanceof BoundedConnection ? ((BoundedConnection) connection).loan : null;
    return loan != null && loan.lender.equals(lender) ? loan.pooled : connection;
  }

  private BoundedConnection acquire(Deadline deadline, @Nullable Login login) throws SQLException {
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

  /** Stops keep-warm, and closes what is wrapped, if that can be closed. */
  @Override
  public void close() throws SQLException {
    keepWarmEvery(null);
    ForeignPool pool = source.pool();
    (pool != null ? pool : ForeignPool.of(target, lender.name)).close();
  }

  /** Counts getting a connection, and its statements, which only a deadline bounds. */
  @Override
  public WorstCase worstCase() {
    return Budgeted.inSequence(
            source.worstCase(), WorstCase.unbounded("statements").endingAtDeadline())
        .worstCase()
        .noting("A commit in flight may run up to 5 s past a deadline. That is not counted.");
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
    private boolean observesOnly;
    private @Nullable Duration limit;
    private @Nullable Duration keepWarm;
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
      this.limit = positive("limit", limit);
      return this;
    }

    /**
     * Probes the database from {@link #build} until {@link DeadlineDataSource#close}, at most this
     * far apart. That keeps a live connection in the pool, and tells the log and the listener when
     * health changes. It also keeps a serverless database from pausing.
     */
    public Builder keepWarm(Duration interval) {
      this.keepWarm = positive("keepWarm", interval);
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

    /**
     * Cuts and retries nothing, and leaves the pool as it is. A wait or a statement that ends past
     * its deadline is reported through {@link Listener#wouldHaveCut} and the log.
     */
    public Builder observeOnly() {
      this.observesOnly = true;
      return this;
    }

    /** Adds a listener, for getting connections and for statements that are stopped. */
    public Builder listener(Listener listener) {
      this.listener = Listener.all(this.listener, listener);
      return this;
    }

    /** Returns the DataSource. It connects at its first use, unless it is kept warm. */
    public DeadlineDataSource build() {
      boolean wrapped = target instanceof DeadlineDataSource || ConnectionSource.isFed(target);
      if (wrapped) {
        warnOfIgnoredSettings();
      }
      if (target instanceof DeadlineDataSource) {
        return (DeadlineDataSource) target;
      }
      String chosen = name == null ? ConnectionSource.nameOf(target) : name;
      Profile profile = new Profile(chosen, serverless, limit, retrier, listener, observesOnly);
      DeadlineDataSource built = new DeadlineDataSource(target, profile, handOff, keepWarm);
      if (keepWarm != null && !wrapped) {
        built.source.keepAlive(keepWarm);
        built.keepWarmEvery(keepWarm);
      }
      return built;
    }

    private static Duration positive(String setting, Duration value) {
      if (Objects.requireNonNull(value, setting).isNegative() || value.isZero()) {
        throw new IllegalArgumentException(setting + " must be positive, but was " + value);
      }
      return value;
    }

    private void warnOfIgnoredSettings() {
      if (name != null
          || serverless
          || handOff
          || observesOnly
          || limit != null
          || keepWarm != null
          || retrier != null
          || !listener.equals(Listener.all())) {
        LoggerFactory.getLogger(DeadlineDataSource.class)
            .warn(
                "This DataSource is wrapped already, and keeps the settings of its first wrapping");
      }
    }
  }
}
