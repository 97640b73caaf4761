package dev.patience.jdbc;

import dev.patience.DeadlineExceededException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Whether a connection's transaction holds work, and whether we have cut into it. */
final class Transaction {
  private boolean open;
  private @Nullable DeadlineExceededException doom;
  private List<Savepoint> setAfterCut = List.of();

  void noteWork() {
    open = true;
  }

  boolean isOpen() {
    return open || doom != null;
  }

  /** Returns why the transaction must not commit, or null if it may. */
  @Nullable DeadlineExceededException doom() {
    return doom;
  }

  void doom(DeadlineExceededException why) {
    if (doom == null) {
      doom = why;
      setAfterCut = new ArrayList<>();
    }
  }

  void noteSavepoint(Savepoint savepoint) {
    if (doom != null) {
      setAfterCut.add(savepoint);
    }
  }

  void rolledBackTo(Savepoint savepoint) {
    if (!setAfterCut.contains(savepoint)) {
      doom = null;
    }
  }

  void ended() {
    open = false;
    doom = null;
  }
}
