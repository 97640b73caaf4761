package dev.patience.jdbc;

import dev.patience.Deadline;
import dev.patience.DeadlineExceededException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Savepoint;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The rules for ending a transaction and a loan. The build writes the other methods. */
abstract class BoundedConnection extends BoundedWrapper implements Connection {
  final Loan loan;
  /** Those whose results may still be arriving. */
  final Set<BoundedStatement> streaming = new CopyOnWriteArraySet<>();

  private final Connection target;
  private final Transaction transaction;
  private final AtomicBoolean closed = new AtomicBoolean();
  private boolean beganHere;
  private boolean declaredReadOnly;
  private boolean settingsChanged;

  BoundedConnection(Connection target, Loan loan) {
    super(target);
    this.target = target;
    this.loan = loan;
    this.transaction = loan.transaction;
  }

  final BoundedConnection alsoUnder(Deadline deadline) {
    loan.shorten(deadline);
    return this;
  }

  @Override
  public void commit() throws SQLException {
    Deadline deadline = loan.deadline();
    DeadlineExceededException doom = transaction.doom();
    if (doom == null && !loan.isLost() && deadline.isExpired() && mustCommitInTime()) {
      doom = new DeadlineExceededException(deadline, null);
    }
    if (doom != null) {
      Watch.quietly(this::rollback); // If that fails, the connection is discarded instead.
      throw SqlErrors.outOfTime(
          doom, "Nothing more was committed on " + loan.lender.name + ": it was rolled back.");
    }
    loan.commit(target::commit);
  }

  private boolean mustCommitInTime() throws SQLException {
    return !target.getAutoCommit() && !declaredReadOnly && !isReadOnly();
  }

  @Override
  public void rollback() throws SQLException {
    refuseIfLostAndClosed();
    if (!loan.isBounded() || (!loan.isLost() && target.getAutoCommit())) {
      target.rollback();
    } else {
      undo();
    }
    if (!loan.isLost()) {
      transaction.ended();
    }
  }

  private void undo() throws SQLException {
    try {
      Watch.quietly(this::endStreams);
      loan.cleanUp(target::rollback);
    } catch (SQLException failure) {
      loan.discard();
      // Discarding rolls back too. Frameworks would report this failure in place of the timeout.
      if (transaction.doom() == null) {
        throw failure;
      }
    }
  }

  @Override
  public void rollback(Savepoint savepoint) throws SQLException {
    streaming.stream()
        .filter(BoundedStatement::isLate)
        .forEach(late -> Watch.quietly(late::endStream));
    loan.cleanUp(() -> target.rollback(savepoint));
    loan.checkNotLost();
    transaction.rolledBackTo(savepoint);
  }

  final Savepoint savepoint(SqlCall<Savepoint> set) throws SQLException {
    Savepoint savepoint = Execution.ofDriver(loan, Effect.NONE).run(set);
    transaction.noteSavepoint(savepoint);
    return savepoint;
  }

  @Override
  public void setAutoCommit(boolean on) throws SQLException {
    if (on && transaction.doom() != null) {
      rollback();
    }
    beganHere = !on;
    if (on && transaction.isOpen() && transaction.doom() == null) {
      settingsChanged = true;
      loan.commit(() -> target.setAutoCommit(true));
    } else {
      change(() -> target.setAutoCommit(on));
    }
  }

  @Override
  public void setReadOnly(boolean readOnly) throws SQLException {
    change(() -> target.setReadOnly(readOnly));
    declaredReadOnly = readOnly; // H2 forgets it, and MySQL would ask the server.
  }

  @Override
  public void setTransactionIsolation(int level) throws SQLException {
    if (transaction.doom() != null) {
      undo(); // H2 commits here. The doom stays, for whatever follows.
    }
    change(() -> target.setTransactionIsolation(level));
  }

  /** Cleaning up after a lost connection does nothing, but JDBC wants a closed one to throw. */
  private void refuseIfLostAndClosed() throws SQLException {
    if (closed.get()) {
      loan.checkNotLost();
    }
  }

  final void change(SqlCall.Action setter) throws SQLException {
    refuseIfLostAndClosed();
    settingsChanged = true;
    loan.cleanUp(setter);
  }

  final void setInfo(SqlCall.Action setter) throws SQLClientInfoException {
    try {
      change(setter);
    } catch (SQLClientInfoException failure) {
      throw failure;
    } catch (SQLException failure) {
      throw new SQLClientInfoException(
          failure.getMessage(), failure.getSQLState(), Map.of(), failure);
    }
  }

  @Override
  public boolean isValid(int seconds) throws SQLException {
    loan.fence();
    try {
      return !loan.isLost() && loan.errand(() -> target.isValid(seconds));
    } catch (SQLTimeoutException noAnswer) {
      return false;
    }
  }

  @Override
  public DatabaseMetaData getMetaData() throws SQLException {
    return new DatabaseMetaDataProxy(target.getMetaData(), this);
  }

  private void endStreams() throws SQLException {
    for (BoundedStatement statement : streaming) {
      statement.endStream();
    }
  }

  @Override
  public void close() throws SQLException {
    if (closed.getAndSet(true)) {
      return;
    }
    if (!loan.isBounded()) {
      target.close();
      return;
    }
    if (loan.stopRunningCall() || isReading() || loan.isDead() || !leaveNothingBehind()) {
      loan.discard();
    } else if (settingsChanged || !loan.lender.isKnownPool()) {
      giveBack();
    } else {
      target.close();
    }
  }

  /** A pool passes an abort on to the driver, and goes on counting the connection as lent. */
  @Override
  public void abort(@Nullable Executor executor) throws SQLException {
    if (executor == null) {
      throw new SQLException("abort needs an executor");
    }
    if (closed.get() || loan.isLost()) {
      return;
    }
    if (!loan.isBounded()) {
      target.abort(executor);
    } else if (!closed.getAndSet(true)) {
      loan.discard();
      executor.execute(() -> Watch.quietly(loan::abort)); // It may wait for the server.
    }
  }

  /** A dead connection is open until it has been given back, or a careful caller would leak it. */
  @Override
  public boolean isClosed() throws SQLException {
    return closed.get() || loan.isLost() || (!loan.isDead() && target.isClosed());
  }

  private boolean isReading() {
    return !streaming.isEmpty() && streaming.stream().anyMatch(BoundedStatement::isInCall);
  }

  /** Ends all that could outlive the loan. Returns whether the connection is fit for another. */
  private boolean leaveNothingBehind() {
    try {
      endStreams();
      loan.fence();
      if (!loan.isLost() && transaction.isOpen()) {
        boolean doomed = transaction.doom() != null;
        if (loan.lender.dropsOpenWork() || (doomed && (beganHere || loan.lender.isKnownPool()))) {
          rollback();
        } else if (doomed) {
          return false; // It may be an outer transaction's, which a rollback would leave in half.
        }
      }
      return !loan.isLost() && !loan.leftDirty;
    } catch (SQLException | RuntimeException failure) {
      return false;
    }
  }

  private void giveBack() throws SQLException {
    try {
      loan.giveBack();
    } catch (SQLException failure) {
      if (!loan.isLost()) {
        throw failure;
      }
    }
  }
}
