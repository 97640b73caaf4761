package dev.patience.jdbc;

import dev.patience.Deadline;
import dev.patience.DeadlineExceededException;
import dev.patience.Listener.Work;
import dev.patience.OutcomeUnknown;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * One borrowed connection, and what we have done to it. It bounds the calls that are never
 * cancelled; an {@link Execution} bounds a statement.
 */
final class Loan {
  /** Aborting a commit loses its outcome, so it gets long. So does clean-up with no deadline. */
  private static final Duration LONG_GRACE = Duration.ofSeconds(5);

  final Connection pooled;
  final Lender lender;
  final SourceReporter reporter;
  final Transaction transaction = new Transaction();

  boolean hasSentSql;
  /** Whether we stopped SQL that was to clean the session up, which no pool would notice. */
  boolean leftDirty;

  private Deadline explicit;
  private volatile @Nullable Brake brake;
  private volatile @Nullable Watch running;
  private volatile boolean sawDeadline;
  /** Those whose cancels could still hit another statement. */
  private List<Watch> unfenced = List.of();

  private boolean cancelLingers;
  private volatile boolean lost;

  Loan(Connection pooled, Lender lender, SourceReporter reporter, Deadline explicit) {
    this.pooled = pooled;
    this.lender = lender;
    this.reporter = reporter;
    this.explicit = explicit;
  }

  void shorten(Deadline deadline) {
    explicit = explicit.earliest(deadline);
  }

  /** Returns the deadline of a call that starts now. */
  Deadline deadline() {
    Deadline deadline = reporter.profile.enforced(Deadline.current().earliest(explicit));
    if (!sawDeadline && deadline.isBounded()) {
      sawDeadline = true;
    }
    return deadline;
  }

  /** Returns whether any call has had a deadline. Until then, nothing is bounded or changed. */
  boolean isBounded() {
    return sawDeadline || deadline().isBounded();
  }

  /** Returns whether we have closed the connection, and told the pool to forget it. */
  boolean isLost() {
    return lost;
  }

  /** Asks the driver, since a pool that finds a connection dead may connect on this thread. */
  boolean isDead() throws SQLException {
    Brake driver = brake;
    return driver != null && driver.physical.isClosed();
  }

  /** Stops a call that another thread is in. Returns whether there was one. */
  boolean stopRunningCall() {
    Watch watch = running;
    if (watch != null) {
      watch.stopNow();
    }
    return watch != null;
  }

  /** Not looked up before it is needed, since that makes a lazy proxy fetch its connection. */
  Brake brake() throws SQLException {
    Brake found = brake;
    if (found == null) {
      found = Brake.of(pooled);
      brake = found;
    }
    return found;
  }

  /** Returns a watch, not yet started, that cancels the statement. */
  Watch cancelling(@Nullable Statement statement, long delayMillis) throws SQLException {
    Brake driver = brake();
    long delay = Math.max(delayMillis, lender.cancelDelayMillis());
    return new Watch(() -> driver.cancel(statement), delay, Watch.GRACE, driver::abort);
  }

  void begin(Watch watch, Deadline deadline) {
    running = watch;
    watch.during(deadline);
  }

  /** Ends a watch, and deals with what it did. Returns whether it cancelled or aborted. */
  boolean settle(Watch watch, @Nullable Throwable failure) throws SQLException {
    boolean cut = watch.end();
    running = null;
    if (cut && watch.cancels() > 0) {
      reporter.cancelled(Work.STATEMENT);
    }
    if (cut && (watch.aborted() || isDead() || pooled.isClosed())) {
      discard();
    } else if (cut) {
      unfenced = new ArrayList<>(unfenced);
      unfenced.add(watch);
      cancelLingers |= brake().cancelMayLinger(watch.cancels(), failure);
    }
    return cut;
  }

  /** Makes sure that no earlier cancel can hit what comes next, if need be by discarding. */
  void fence() {
    if (!unfenced.isEmpty()) {
      if (cancelLingers || !unfenced.stream().allMatch(Watch::awaitCancel)) {
        discard();
      }
      unfenced = List.of();
    }
  }

  void checkNotLost() throws SQLException {
    if (lost) {
      throw SqlErrors.discarded(lender.name, transaction.doom());
    }
  }

  /** Runs a short call that may reach the server. It is never refused, and aborted if it hangs. */
  <T> T errand(SqlCall<T> call) throws SQLException {
    fence();
    return followUp(call);
  }

  /** As {@link #errand}, with no alarm where the driver prepares without the server. */
  <T> T prepare(SqlCall<T> call) throws SQLException {
    fence();
    checkNotLost();
    Deadline deadline = deadline();
    boolean local = deadline.isBounded() && lender.isKnownPool() && brake().preparesLocally();
    return local ? call.run() : abortIfLate(deadline, false, call);
  }

  /** As {@link #errand}, for a statement that has run: its own late cancel must not fail it. */
  <T> T followUp(SqlCall<T> call) throws SQLException {
    checkNotLost();
    return abortIfLate(deadline(), false, call);
  }

  /** As {@link #errand}, but still bounded after the deadline's scope, and needless once lost. */
  void cleanUp(SqlCall.Action action) throws SQLException {
    fence();
    if (!lost) {
      abortIfLate(cleanUpDeadline(), false, action.asCall());
    }
  }

  /** Gives the connection back. That may reach the server, as a pool resets what was changed. */
  void giveBack() throws SQLException {
    SqlCall.Action close = pooled::close;
    abortIfLate(cleanUpDeadline(), true, close.asCall());
  }

  void commit(SqlCall.Action commit) throws SQLException {
    fence();
    checkNotLost();
    Deadline deadline = deadline();
    Watch watch = new Watch(null, 0, LONG_GRACE, this::abort);
    begin(watch, deadline);
    try {
      commit.run();
    } catch (Throwable failure) {
      if (settle(watch, failure)) {
        throw reporter.logged(
            SqlErrors.outcomeUnknown(
                lender.name, "commit", new DeadlineExceededException(deadline, failure)));
      }
      throw SqlErrors.isLinkFailure(failure)
          ? noAnswer("commit", deadline, failure)
          : SqlErrors.rethrown(failure);
    }
    settle(watch, null);
    transaction.ended();
  }

  /**
   * For a write whose link failed by itself. With no deadline, the driver's error keeps its type.
   */
  SQLException noAnswer(String what, Deadline deadline, Throwable failure) {
    if (!deadline.isBounded()) {
      return SqlErrors.rethrown(OutcomeUnknown.mark(failure));
    }
    discard();
    return reporter.logged(SqlErrors.outcomeUnknown(lender.name, what, failure));
  }

  /** Closes the connection without a word to the server, which then rolls back. */
  void discard() {
    synchronized (this) { // The thread that aborts, and the one that it frees, both come here.
      if (lost) {
        return;
      }
      lost = true;
    }
    Watch.quietly(() -> brake().sever());
    Runnable eviction =
        () -> {
          Watch.quietly(() -> lender.evict(pooled));
          Watch.quietly(pooled::close);
        };
    if (lender.isKnownPool()) {
      Evictions.run(eviction);
    } else {
      eviction.run(); // An unknown pool may keep its loans in thread-locals.
    }
    reporter.cancelled(Work.CONNECTION);
  }

  private Deadline cleanUpDeadline() {
    Deadline deadline = deadline();
    return deadline.isBounded() || !sawDeadline
        ? deadline
        : Deadline.after(LONG_GRACE, "the clean-up of " + lender.name);
  }

  void abort() throws SQLException {
    brake().abort();
  }

  private <T> T abortIfLate(Deadline deadline, boolean closing, SqlCall<T> call)
      throws SQLException {
    if (!deadline.isBounded()) {
      return call.run();
    }
    Watch watch = new Watch(null, 0, Watch.GRACE, this::abort);
    begin(closing ? watch.unless(pooled::isClosed) : watch, deadline);
    T result;
    try {
      result = call.run();
    } catch (Throwable failure) {
      throw settle(watch, failure) ? gaveNoAnswer(deadline, failure) : SqlErrors.rethrown(failure);
    }
    if (settle(watch, null)) {
      throw gaveNoAnswer(deadline, null);
    }
    return result;
  }

  private SQLException gaveNoAnswer(Deadline deadline, @Nullable Throwable failure) {
    DeadlineExceededException exceeded = new DeadlineExceededException(deadline, failure);
    transaction.doom(exceeded);
    return reporter.logged(
        SqlErrors.outOfTime(
            exceeded, lender.name + " gave no answer, so the connection was closed."));
  }
}
