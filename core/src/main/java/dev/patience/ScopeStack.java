package dev.patience;

import org.checkerframework.checker.nullness.qual.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Each thread's open scopes. An instance is one scope, linked to the one around it. */
final class ScopeStack implements Deadline.Scope {
  private static final Logger log = LoggerFactory.getLogger(Deadline.class);

  // The slot is a JDK type, so a pooled thread with no open scope does not pin our class loader.
  private static final ThreadLocal<Object[]> TOP = ThreadLocal.withInitial(() -> new Object[1]);

  private final Object[] slot;
  private final Thread owner = Thread.currentThread();
  private final @Nullable ScopeStack outer;
  private final Deadline deadline;
  private boolean closed;
  private volatile boolean closedElsewhere;

  private ScopeStack(Object[] slot, @Nullable ScopeStack outer, Deadline deadline) {
    this.slot = slot;
    this.outer = outer;
    this.deadline = deadline;
    slot[0] = this;
  }

  static Deadline current() {
    ScopeStack top = top(TOP.get());
    return top == null ? Deadline.none() : top.deadline;
  }

  /** Opens a scope that replaces the current deadline. */
  static Deadline.Scope push(Deadline deadline) {
    Object[] slot = TOP.get();
    return new ScopeStack(slot, top(slot), deadline);
  }

  /** Opens a scope that can only shorten the current deadline. */
  static Deadline.Scope narrow(Deadline deadline) {
    Object[] slot = TOP.get();
    ScopeStack top = top(slot);
    return new ScopeStack(slot, top, top == null ? deadline : top.deadline.earliest(deadline));
  }

  private static @Nullable ScopeStack top(Object[] slot) {
    ScopeStack top = (ScopeStack) slot[0];
    while (top != null && top.closedElsewhere) {
      top = top.outer;
      slot[0] = top;
    }
    return top;
  }

  @Override
  public void close() {
    if (closed || closedElsewhere) {
      return;
    }
    if (Thread.currentThread() != owner) {
      // Only the owner may touch its stack. It drops this scope when it next looks.
      closedElsewhere = true;
      log.warn("A scope of {} was closed on another thread than the one that opened it", deadline);
      return;
    }
    for (ScopeStack inner = top(slot); inner != this && inner != null; inner = inner.outer) {
      inner.closed = true;
      log.warn("Discarding a scope of {}: the scope around it was closed first", inner.deadline);
    }
    closed = true;
    slot[0] = outer;
  }
}
