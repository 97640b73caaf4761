package dev.patience.jdbc;

import dev.patience.CallRules;
import dev.patience.Deadline;
import dev.patience.DeadlineExceededException;
import dev.patience.KeepWarm;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Finds out whether a database would serve a caller, and leaves a live connection in its pool. It
 * pings a pooled connection, and now and then a fresh one that it opens beside the pool.
 */
final class HealthProbe {
  private static final long LOOK_EVERY_MILLIS = 10;
  private static final int INTERVALS_BETWEEN_FRESH = 4;
  private static final Duration LONGEST_BETWEEN_FRESH = Duration.ofMinutes(1);
  private static final Duration LONGEST_PING_OF_OLD = Duration.ofSeconds(1);

  private final SqlCall<BoundedConnection> borrow;
  private final ForeignPool pool;
  private final Profile profile;
  private final Connector connector;
  private final Duration betweenFresh;
  private final Lock freshTurn = new ReentrantLock();

  /** Null until a fresh connection has worked, and again as soon as anything fails. */
  private volatile @Nullable Deadline freshIsDue;

  HealthProbe(
      SqlCall<BoundedConnection> borrow,
      ForeignPool pool,
      Profile profile,
      @Nullable Duration interval) {
    this.borrow = borrow;
    this.pool = pool;
    this.profile = profile;
    this.connector = new Connector(profile.name + "-probe", CallRules.defaults());
    this.betweenFresh =
        interval == null
                || interval.compareTo(LONGEST_BETWEEN_FRESH.dividedBy(INTERVALS_BETWEEN_FRESH)) > 0
            ? LONGEST_BETWEEN_FRESH
            : interval.multipliedBy(INTERVALS_BETWEEN_FRESH);
  }

  KeepWarm keepWarm(Duration interval) {
    return KeepWarm.builder(profile.name, () -> run(Deadline.none()))
        .every(interval)
        .timeout(profile.limit)
        .soonerWhen(pool::isEmpty) // As after idleTimeout or maxLifetime, with minimumIdle 0.
        .listener(profile.listener)
        .start();
  }

  void run(Deadline callers) throws SQLException {
    try (Deadline.Scope scope = callers.earliest(profile.startLimit()).asProbe().attach()) {
      Deadline due = freshIsDue;
      Contact contact = warmPool();
      if (contact == Contact.NONE || (contact == Contact.OLD && (due == null || due.isExpired()))) {
        tryFresh();
      }
      awaitCallersConnection();
    } catch (SQLException | RuntimeException failure) {
      freshIsDue = null; // So an old connection that still works cannot say "up" again.
      if (failure instanceof DeadlineExceededException) {
        throw SqlErrors.outOfTime((DeadlineExceededException) failure);
      }
      throw failure;
    }
  }

  /** Drops dead connections until one answers. */
  private Contact warmPool() throws SQLException {
    Contact contact = Contact.NONE;
    boolean pressed = false;
    for (boolean first = true; !pool.isBusy(); first = false) {
      boolean connects = pool.idle() == 0;
      if (connects && contact == Contact.NONE) {
        // A handshake that stalls inside a pool may hold its place for ever, so ours goes first.
        long start = System.nanoTime();
        tryFresh();
        contact = Contact.FRESH;
        pressed = Deadline.current().remaining().toNanos() < 2 * (System.nanoTime() - start);
      }
      try (BoundedConnection connection = borrowUnlessBusy(pressed)) {
        boolean last = connects && !first;
        if (connection == null) {
          break;
        }
        if (answers(connection, last ? Deadline.none() : shareOfTime())) {
          return contact == Contact.FRESH ? contact : Contact.OLD;
        }
        if (last) {
          throw noAnswer();
        }
      }
    }
    return contact;
  }

  /** Pressed means that a first handshake has worked, and left too little time for a second. */
  private @Nullable BoundedConnection borrowUnlessBusy(boolean pressed) throws SQLException {
    try {
      return pool.isBusy() ? null : borrow.run();
    } catch (SQLException failure) {
      // In a full pool, callers took the last connection just before us.
      if (pool.isFull() || (pressed && Deadline.current().isExpired())) {
        return null;
      }
      throw failure;
    }
  }

  /** Callers that wait at an empty pool are not served, however well the database does. */
  private void awaitCallersConnection() throws SQLException {
    while (pool.isBusy() && pool.isEmpty()) {
      Deadline.current().check();
      try {
        Thread.sleep(LOOK_EVERY_MILLIS);
      } catch (InterruptedException interrupt) {
        throw SqlErrors.rethrown(interrupt);
      }
    }
  }

  /** Checks that overlap take turns, and one that works serves all that waited for it. */
  private void tryFresh() throws SQLException {
    Connector.Dialer dialer = pool.dialer();
    if (dialer == null) {
      return;
    }
    Deadline before = freshIsDue;
    try {
      if (!freshTurn.tryLock(Deadline.current().timeoutMillis(), TimeUnit.MILLISECONDS)) {
        throw new DeadlineExceededException(Deadline.current(), null);
      }
    } catch (InterruptedException interrupt) {
      throw SqlErrors.rethrown(interrupt);
    }
    try {
      Deadline latest = freshIsDue;
      if (latest == null || latest.equals(before)) {
        pingFresh(dialer);
      }
    } finally {
      freshTurn.unlock();
    }
  }

  private void pingFresh(Connector.Dialer dialer) throws SQLException {
    try (BoundedConnection fresh = connect(dialer)) {
      if (!answers(fresh, Deadline.none())) {
        throw noAnswer(); // PgBouncer accepts a login with no server behind it.
      }
    } catch (SQLException failure) {
      // A pool that is sized to the server's limit never asks for the one that was refused.
      if (ConnectFailure.of(failure) != ConnectFailure.CROWDED || !pool.isAtSize()) {
        throw failure;
      }
    }
    freshIsDue = Deadline.after(betweenFresh);
  }

  private BoundedConnection connect(Connector.Dialer dialer) throws SQLException {
    Connection physical = DriverSource.connect(connector, profile, Deadline.none(), dialer);
    Lender nobody = new Lender(profile.name);
    return new ConnectionProxy(
        physical, new Loan(physical, nobody, new SourceReporter(profile), Deadline.none()));
  }

  /** An old connection may have died silently, and must leave time for its replacement. */
  private static Deadline shareOfTime() {
    Duration third = Deadline.current().remaining().dividedBy(3);
    return Deadline.after(Collections.min(List.of(third, LONGEST_PING_OF_OLD)), "a probe's ping");
  }

  private static boolean answers(BoundedConnection connection, Deadline within)
      throws SQLException {
    try (Deadline.Scope scope = within.attach()) {
      // The driver's own timeout is for one that we cannot abort.
      long seconds = Deadline.current().remaining().toSeconds() + 1;
      boolean valid = connection.isValid((int) Math.min(seconds, Integer.MAX_VALUE / 1000));
      if (!valid) {
        connection.loan.discard();
      }
      return valid;
    }
  }

  private SQLException noAnswer() {
    return new SQLTransientConnectionException(
        profile.name + " took a connection, but answered no ping on it", "08006");
  }

  /** The newest kind of connection that has answered a probe. */
  private enum Contact {
    NONE,
    OLD,
    FRESH
  }
}
