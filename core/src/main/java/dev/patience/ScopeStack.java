package dev.patience;

import org.checkerframework.checker.nullness.qual.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Each thread's open scopes. An instance is one scope, linked to the one around it. */
final class ScopeStack implements Deadline.Scope {
  private static final Logger log = LoggerFactory.getLogger(Deadline.class);

  // A slot holds a thread's innermost scope, then the thread. It is a JDK type, so a pooled thread
  // with no open scope does not pin our class loader.
  private static final ThreadLocal<Object[]> TOP =
      ThreadLocal.withInitial(() -> new Object[] {null, Thread.currentThread()});

  // Three fields make 24 bytes. A fourth would make 32, in every call.
  private final @Nullable ScopeStack outer;
  private final Deadline deadline;
  /** The slot of the thread that opened this scope, or null once it is closed. */
  private Object @Nullable [] slot;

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

  /** Returns the innermost scope, if it holds that very deadline. */
  static @Nullable ScopeStack holding(Deadline deadline) {
    ScopeStack top = top(TOP.get());
    return top != null && top.deadline == deadline ? top : null;
  }

  private static @Nullable ScopeStack top(Object[] slot) {
    ScopeStack top = (ScopeStack) slot[0];
    while (top != null && top.slot == null) {
      top = top.outer;
      slot[0] = top;
    }
    return top;
  }

  @Override
  public void close() {
    Object[] owners = slot;
    if (owners == null) {
      return;
    }
    if (owners[1] == Thread.currentThread()) {
      discardInnerScopes();
      owners[0] = outer;
    } else {
      // Only the owner may touch its stack. It drops this scope when it sees that it is closed.
      log.warn("A scope of {} was closed on another thread than the one that opened it", deadline);
    }
    slot = null;
  }

  /** Call it on the owner's thread. */
  void discardInnerScopes() {
    Object[] owners = slot;
    ScopeStack inner = owners == null ? null : (ScopeStack) owners[0];
    for (; inner != this && inner != null; inner = inner.outer) {
      if (inner.slot != null) {
        inner.slot = null;
        log.warn("Discarding a scope of {}: the scope around it was closed first", inner.deadline);
      }
    }
  }
}
