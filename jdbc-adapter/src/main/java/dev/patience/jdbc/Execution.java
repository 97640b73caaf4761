package dev.patience.jdbc;

import dev.patience.Deadline;
import dev.patience.DeadlineExceededException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.checkerframework.checker.nullness.qual.Nullable;

/** One run of a statement, under the deadline that it started with, and what cutting it means. */
final class Execution {
  final Loan loan;
  final Deadline deadline;
  private final @Nullable Statement statement;
  private final @Nullable String sql;
  private final @Nullable Effect given;
  private final boolean batch;
  private final boolean followsOtherSql;
  private boolean autoCommit;

  private Execution(
      Loan loan,
      @Nullable Statement statement,
      @Nullable String sql,
      @Nullable Effect given,
      boolean batch) {
    this.loan = loan;
    this.deadline = loan.deadline();
    this.statement = statement;
    this.sql = sql;
    this.given = given;
    this.batch = batch;
    this.followsOtherSql = loan.hasSentSql;
  }

  static Execution of(Loan loan, Statement statement, @Nullable String sql, boolean batch) {
    return new Execution(loan, statement, sql, null, batch);
  }

  /** For a statement that the driver writes itself. */
  static Execution ofDriver(Loan loan, Effect effect) {
    return new Execution(loan, null, null, effect, false);
  }

  <T> T run(SqlCall<T> call) throws SQLException {
    admit();
    return watched(0, call);
  }

  /** Waits for a further result, as of a procedure. The statement has been sent already. */
  <T> T follow(SqlCall<T> call) throws SQLException {
    loan.checkNotLost();
    return watched(Cursor.CANCEL_DELAY_MILLIS, call);
  }

  /** Returns whether the server may still be at work after the call has returned. */
  boolean mayRunOn() throws SQLException {
    return deadline.isBounded() && statement != null && loan.brake().streamsResults(statement);
  }

  boolean mayHaveSeveralResults() {
    return !batch && !effect().isSingleStep();
  }

  private <T> T watched(long cancelDelayMillis, SqlCall<T> call) throws SQLException {
    if (!deadline.isBounded()) {
      try {
        return call.run();
      } catch (SQLException failure) {
        throw uncut(failure);
      } finally {
        deadline.reportIfOverdue(loan.lender.name);
      }
    }
    Watch watch = watch(cancelDelayMillis);
    loan.begin(watch, deadline);
    T result;
    try {
      result = call.run();
    } catch (Throwable failure) {
      throw loan.settle(watch, failure) ? cut(watch.aborted(), failure) : uncut(failure);
    }
    // A late success stands once committed. In a transaction, the cancel may have been swallowed.
    if (loan.settle(watch, null)) {
      if (watch.aborted() || !autoCommit) {
        throw cut(watch.aborted(), null);
      }
      loan.reporter.lateResult();
    }
    return result;
  }

  /** Returns the bound for reading these rows, or null if reading them needs none. */
  @Nullable Cursor cursor(ResultSet rows) throws SQLException {
    boolean streamed =
        deadline.isBounded()
            && statement != null
            && loan.brake().streams(statement, rows, autoCommit);
    return streamed ? new Cursor(this, rows) : null;
  }

  Watch watch(long cancelDelayMillis) throws SQLException {
    return loan.cancelling(statement, cancelDelayMillis);
  }

  /** Returns the failure of a statement that was stopped while its rows were being read. */
  SQLException cutInRows(@Nullable Throwable failure) {
    // Its first rows have come, so a write may be complete.
    return stopped(autoCommit && !onlyReads(), "was stopped in its rows", failure);
  }

  boolean onlyReads() {
    return effect() == Effect.READ;
  }

  private void admit() throws SQLException {
    if (deadline.isExpired()) {
      autoCommit = !loan.isLost() && loan.pooled.getAutoCommit();
      throw stopped(false, "was not sent", null);
    }
    loan.fence();
    loan.checkNotLost();
    autoCommit = loan.pooled.getAutoCommit();
    if (!autoCommit) {
      DeadlineExceededException doom = loan.transaction.doom();
      if (doom != null && !effect().isSingleStep()) {
        noteUnfinished();
        throw SqlErrors.outOfTime(
            doom,
            "A statement that might commit was not sent to "
                + loan.lender.name
                + ": roll back first.");
      }
      loan.transaction.noteWork();
    }
    loan.hasSentSql |= statement != null;
  }

  private void noteUnfinished() {
    loan.leftDirty |= followsOtherSql && sql != null && Effect.mayRestoreSession(sql);
  }

  private SQLException cut(boolean aborted, @Nullable Throwable failure) throws SQLException {
    boolean answered = !aborted && !SqlErrors.isLinkFailure(failure);
    if (!answered) {
      loan.discard();
    }
    Effect effect = effect();
    boolean mayHaveCommitted =
        autoCommit
            ? effect != Effect.NONE && (!answered || batch || !effect.isSingleStep())
            : effect == Effect.ANYTHING
                && !batch
                && (loan.brake().commitsAtDdl() || Effect.spellsOutCommit(sql));
    return stopped(
        mayHaveCommitted,
        answered ? "was cancelled" : "got no answer, so its connection was closed",
        failure);
  }

  private SQLException uncut(Throwable failure) {
    return autoCommit && SqlErrors.isLinkFailure(failure) && effect() != Effect.NONE
        ? loan.noAnswer("statement", deadline, failure)
        : SqlErrors.rethrown(failure);
  }

  private SQLException stopped(boolean mayHaveCommitted, String how, @Nullable Throwable failure) {
    noteUnfinished();
    DeadlineExceededException exceeded = new DeadlineExceededException(deadline, failure);
    if (!autoCommit) {
      loan.transaction.doom(exceeded);
    }
    String name = loan.lender.name;
    return loan.reporter.logged(
        mayHaveCommitted
            ? SqlErrors.outcomeUnknown(name, "statement", exceeded)
            : SqlErrors.outOfTime(exceeded, "The statement for " + name + " " + how + "."));
  }

  /** Read only when something has gone wrong, so that a healthy statement does not pay for it. */
  private Effect effect() {
    return given != null ? given : Effect.of(sql);
  }
}
