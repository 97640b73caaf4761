package dev.patience.jdbc;

import dev.patience.Budgeted;
import dev.patience.CallRules;
import dev.patience.Deadline;
import dev.patience.DeadlineExceededException;
import dev.patience.GaveUp;
import dev.patience.Retrier;
import dev.patience.Verdict;
import dev.patience.WorstCase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.sql.DataSource;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.slf4j.LoggerFactory;

/** Borrows from a {@link ForeignPool} on other threads, so that the caller can always leave. */
final class HandOffSource implements ConnectionSource {
  private static final long LOOK_EVERY_MILLIS = 50;
  private static final CallRules<Connection> REPORT_ONLY =
      CallRules.<Connection>defaults()
          .judgingFailures(failure -> Verdict.stop("", GaveUp.Reason.ALREADY_RETRIED));

  private final ForeignPool pool;
  private final Profile profile;
  private final Connector connector;
  private final Retrier once;

  HandOffSource(DataSource target, Profile profile) {
    this.pool = ForeignPool.of(target, profile.name);
    this.profile = profile;
    this.connector = new Connector(profile.name, CallRules.defaults());
    this.once = profile.once();
    LoggerFactory.getLogger(DeadlineDataSource.class)
        .warn(
            "{}: {} makes its own connections. Callers leave on time, but a stalled handshake or"
                + " validation can still block the pool. {}",
            profile.name,
            target.getClass().getName(),
            pool.cure());
  }

  @Override
  public Connection acquire(Deadline deadline, @Nullable Login login) throws SQLException {
    CompletableFuture<Void> callerLeft = new CompletableFuture<>();
    CompletableFuture<Connection> borrowing =
        connector.connect(
            pool.retriesByItself() ? once : profile.retrier,
            deadline,
            millis -> borrowUntil(callerLeft, login),
            Connector::discard,
            () -> !pool.isFull());
    try {
      return await(borrowing);
    } catch (ExecutionException failed) {
      throw SqlErrors.rethrown(SqlErrors.causeOf(failed));
    } catch (InterruptedException interrupt) {
      Connector.abandon(borrowing, Connector::discard);
      throw SqlErrors.rethrown(interrupt);
    } finally {
      callerLeft.complete(null);
    }
  }

  @Override
  public boolean isEmpty() {
    return pool.isEmpty();
  }

  @Override
  public WorstCase worstCase() {
    return Budgeted.inSequence(
            WorstCase.unbounded("the wait for a full pool").endingAtDeadline(), profile.worstCase())
        .worstCase();
  }

  /** A borrower that nobody waits for must give up its place in the pool's queue. */
  private Connection borrowUntil(CompletableFuture<Void> callerLeft, @Nullable Login login)
      throws SQLException {
    try (Interrupter interrupter = new Interrupter()) {
      Object unused = callerLeft.thenRun(interrupter::interrupt);
      return pool.borrow(login);
    }
  }

  /** The limit is for connecting, so it counts from when the pool was last seen full. */
  private Connection await(CompletableFuture<Connection> borrowing)
      throws ExecutionException, InterruptedException {
    Deadline limit = profile.startLimit();
    while (true) {
      try {
        return borrowing.get(LOOK_EVERY_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException notYet) {
        if (pool.isFull()) {
          limit = profile.startLimit();
        } else if (limit.isExpired()) {
          Connector.abandon(borrowing, Connector::discard);
          return failAt(limit);
        }
      }
    }
  }

  /** Throws through a retrier, which attaches the report that every failure carries. */
  private Connection failAt(Deadline limit) {
    return once.call(
        Deadline.none(),
        REPORT_ONLY,
        attempt -> {
          throw new DeadlineExceededException(limit, connector.dials.lastFailure());
        });
  }

  @Override
  public ForeignPool pool() {
    return pool;
  }
}
