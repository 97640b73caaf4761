package dev.patience.jdbc;

import dev.patience.DeadlineExceededException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Keeps connecting for a pool while it asks, in rounds that each last up to the profile's limit.
 *
 * <p>It runs on the pool's connecting thread, and avoids throwing: Hikari would back off for
 * seconds, past the end of the outage. No caller's deadline applies, or impatient callers could
 * never warm a pool whose handshakes are slow.
 */
final class Refill {
  private static final long LOOK_EVERY_MILLIS = 10;
  private static final long BRISK_GAP = TimeUnit.MILLISECONDS.toNanos(250);
  private static final long SLOW_GAP = TimeUnit.SECONDS.toNanos(5);
  /** How long to stay once the pool stops asking, for a late connection or the next caller. */
  private static final long LINGER = TimeUnit.SECONDS.toNanos(5);

  /** A waiter with time left between these two gets a last attempt. */
  private static final Duration LAST_CHANCE = Duration.ofMillis(125);

  private static final Duration TOO_LATE = Duration.ofMillis(25);
  /** So that a stream of impatient callers at most doubles the attempts. */
  private static final long LAST_CHANCE_GAP = TimeUnit.MILLISECONDS.toNanos(500);

  private final Pool pool;
  private final Waiters waiters;
  private final Profile profile;
  private final Connector connector;
  private final Connector.Dialer dialer;

  Refill(
      Pool pool, Waiters waiters, Profile profile, Connector connector, Connector.Dialer dialer) {
    this.pool = pool;
    this.waiters = waiters;
    this.profile = profile;
    this.connector = connector;
    this.dialer = dialer;
  }

  Connection next() throws SQLException {
    Order order = new Order();
    try {
      return order.fill();
    } catch (InterruptedException interrupt) {
      throw SqlErrors.rethrown(interrupt);
    } finally {
      order.endRound();
    }
  }

  /** The pool's request for one connection. */
  private final class Order {
    private final Slot slot = new Slot();
    private @Nullable CompletableFuture<Connection> round;
    private Demand roundIsFor = Demand.NONE;
    private boolean roundIsForProbes;
    private long roundStartedAt;
    private boolean refused;

    Connection fill() throws SQLException, InterruptedException {
      try (slot) {
        long wantedAt = System.nanoTime();
        Demand demand = pool.demand();
        startRound(demand, wantedAt);
        for (long now = wantedAt; demand != Demand.CLOSED && now - wantedAt < LINGER; ) {
          Connection connection = slot.take(LOOK_EVERY_MILLIS);
          if (connection != null) {
            return connection;
          }
          now = System.nanoTime();
          demand = pool.demand();
          wantedAt = demand == Demand.NONE ? wantedAt : now;
          steer(demand, now);
        }
        SQLException unwanted =
            new SQLTransientConnectionException(
                profile.name + (demand == Demand.CLOSED ? " is closed" : " stopped connecting"),
                connector.dials.lastFailure());
        if (demand == Demand.CLOSED) {
          waiters.releaseAll(unwanted);
        }
        throw unwanted;
      }
    }

    private void steer(Demand demand, long now) throws SQLException {
      if (round != null && round.isCompletedExceptionally()) {
        noteFailure(round, demand);
        round = null;
      }
      boolean empty = pool.isEmpty();
      if (empty) {
        waiters.releaseOverdue();
      }
      if (demand.compareTo(roundIsFor) < 0) {
        endRound();
      }
      // A refused password is not tried briskly while other connections can serve the waiters.
      boolean brisk = demand == Demand.WAITERS && (empty || !refused);
      boolean due = now - roundStartedAt >= (brisk ? BRISK_GAP : SLOW_GAP);
      boolean same = roundIsFor == demand && roundIsForProbes == waiters.areAllProbes();
      boolean covered = round != null && (same || round.isDone());
      if (due && (!covered || isLastChance(now)) && demand.compareTo(Demand.NONE) > 0) {
        endRound();
        startRound(demand, now);
      }
    }

    private boolean isLastChance(long now) {
      Throwable failure = connector.dials.lastFailure();
      return profile.hurriesForWaiters()
          && now - roundStartedAt >= LAST_CHANCE_GAP
          && (failure == null || ConnectFailure.of(failure) != ConnectFailure.CROWDED)
          && waiters.anyLeavesWithin(TOO_LATE, LAST_CHANCE);
    }

    private void noteFailure(CompletableFuture<Connection> failed, Demand demand)
        throws SQLException {
      try {
        failed.join();
      } catch (CompletionException wrapper) {
        Throwable failure = SqlErrors.causeOf(wrapper);
        refused =
            !(failure instanceof DeadlineExceededException)
                && !ConnectFailure.of(failure).mayPass();
        if (demand == Demand.WAITERS && waiters.isEmpty()) {
          // Someone uses the pool directly, and hears only of a failure that the pool has seen.
          throw SqlErrors.rethrown(failure);
        }
        if (refused && pool.isEmpty()) {
          waiters.releaseAll(failure);
        }
      }
    }

    private void startRound(Demand demand, long now) {
      roundIsFor = demand;
      roundIsForProbes = waiters.areAllProbes();
      roundStartedAt = now;
      round =
          connector.connect(
              demand == Demand.WAITERS ? profile.forWaiters : profile.retrier,
              roundIsForProbes ? profile.startLimit().asProbe() : profile.startLimit(),
              dialer,
              slot::offer);
      Object unused = round.thenAccept(slot::offer);
    }

    /** Starts no more attempts. One that is under way can still fill the slot. */
    void endRound() {
      if (round != null) {
        round.cancel(false);
        round = null;
      }
    }
  }

  /** Holds the first connection that arrives while it is open. It closes any other. */
  private static final class Slot implements AutoCloseable {
    private final CompletableFuture<Connection> first = new CompletableFuture<>();
    private boolean taken;

    void offer(Connection connection) {
      if (!first.complete(connection)) {
        Connector.discard(connection);
      }
    }

    @Nullable Connection take(long millis) throws InterruptedException {
      try {
        Connection connection = first.get(millis, TimeUnit.MILLISECONDS);
        taken = true;
        return connection;
      } catch (TimeoutException | ExecutionException notYet) {
        return null;
      }
    }

    @Override
    public void close() {
      if (!taken) {
        Connector.abandon(first, Connector::discard);
      }
    }
  }

  /** What a pool wants, from least to most. */
  enum Demand {
    CLOSED,
    NONE,
    /** It is below its minimum of idle connections. */
    SPARES,
    WAITERS
  }

  /** The pool that is being filled. */
  interface Pool {
    Demand demand();

    boolean isEmpty();
  }
}
