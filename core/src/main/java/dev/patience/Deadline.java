package dev.patience;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The moment at which a caller stops waiting.
 *
 * <p>A timeout starts afresh at each step, so timeouts add up. A deadline is set once, where the
 * request arrives, and every step below gets only what is left of it. Hand it down as an argument,
 * or {@linkplain #attach attach} it to the thread:
 *
 * <pre>{@code
 * try (Deadline.Scope scope = Deadline.after(Duration.ofSeconds(3), "GET /panel").attach()) {
 *   return loadPanel(); // Retriers, wrapped DataSources and wrapped clients obey it.
 * }
 * }</pre>
 *
 * <p>A deadline is immutable, and follows the monotonic clock. It reaches another thread only
 * through the {@code wrap} methods, {@link #propagating(Executor)} or {@link Retrier#callAsync}.
 */
public final class Deadline {
  private static final long UNBOUNDED = 2 * Nanos.MAX;
  private static final Deadline NONE = unboundedOn(SystemClock.INSTANCE);

  /** A probe's mark travels as an observer, which needs no field and reaches every inner scope. */
  @SuppressWarnings("UnnecessaryLambda") // It is known by its identity.
  private static final Consumer<GaveUp> PROBE = gaveUp -> {};

  final Clock clock;
  private final long expiresAt;
  private final long budget;
  private final String origin;
  private final List<Consumer<GaveUp>> observers;

  private Deadline(
      Clock clock, long expiresAt, long budget, String origin, List<Consumer<GaveUp>> observers) {
    this.clock = clock;
    this.expiresAt = expiresAt;
    this.budget = budget;
    this.origin = origin;
    this.observers = observers;
  }

  /** Returns a deadline that far from now. With zero or less it has already expired. */
  public static Deadline after(Duration duration) {
    return after(duration, "");
  }

  /** As {@link #after(Duration)}. Failures quote {@code origin}, to say who set the deadline. */
  public static Deadline after(Duration duration, String origin) {
    Objects.requireNonNull(origin, "origin");
    long budget = Nanos.of(duration);
    Clock clock = current().clock;
    return new Deadline(clock, clock.nanoTime() + budget, budget, origin, List.of());
  }

  /** Returns the deadline that never expires. */
  public static Deadline none() {
    return NONE;
  }

  /** Returns the deadline that is attached to this thread, or {@link #none()}. */
  public static Deadline current() {
    return ScopeStack.current();
  }

  /** Opens a scope with no deadline, for clean-up that must run even when time is up. */
  public static Scope shield() {
    Clock clock = current().clock;
    return ScopeStack.push(clock == NONE.clock ? NONE : unboundedOn(clock));
  }

  /** Opens a scope with a fresh deadline of its own, whatever is left of the outer one. */
  public static Scope shield(Duration duration) {
    return ScopeStack.push(after(duration, "Deadline.shield"));
  }

  /** Returns an executor that runs each task under the deadline of the thread that submitted it. */
  public static Executor propagating(Executor executor) {
    Objects.requireNonNull(executor, "executor");
    return task -> executor.execute(current().wrapRunnable(task));
  }

  /** As {@link #propagating(Executor)}. Shutting the result down shuts {@code executor} down. */
  public static ExecutorService propagating(ExecutorService executor) {
    return new PropagatingExecutorService(Objects.requireNonNull(executor, "executor"));
  }

  /** Returns the time left: never negative, and two centuries if there is no bound. */
  public Duration remaining() {
    return Duration.ofNanos(isBounded() ? remainingAt(clock.nanoTime()) : UNBOUNDED);
  }

  /**
   * Returns the time left, for an API where 0 means for ever. It is rounded up, so such a timeout
   * never ends before the deadline.
   *
   * @return from 1 to {@link Integer#MAX_VALUE}
   * @throws DeadlineExceededException if no time is left
   */
  public int timeoutMillis() {
    long nanos = remainingAt(clock.nanoTime());
    if (nanos == 0) {
      throw new DeadlineExceededException(this, null);
    }
    return (int) Math.min(Integer.MAX_VALUE, (nanos - 1) / Nanos.MILLISECOND + 1);
  }

  /** Returns whether this deadline ever expires. */
  public boolean isBounded() {
    return budget != UNBOUNDED;
  }

  /** Returns whether no time is left. */
  public boolean isExpired() {
    return isBounded() && isExpiredAt(clock.nanoTime());
  }

  /** Throws {@link DeadlineExceededException} if no time is left. */
  public void check() {
    if (isExpired()) {
      throw new DeadlineExceededException(this, null);
    }
  }

  /** Returns whichever deadline comes first. Its give-ups reach the observers of both. */
  public Deadline earliest(Deadline other) {
    return other.isBefore(this) ? other.observedBy(observers) : observedBy(other.observers);
  }

  /** Returns a deadline that much earlier, to keep time for what must follow the work. */
  public Deadline minus(Duration reserve) {
    long cut = Math.min(budget, Nanos.notNegative("reserve", reserve));
    return isBounded()
        ? new Deadline(clock, expiresAt - cut, budget - cut, origin, observers)
        : this;
  }

  /** Makes this the thread's deadline until the scope is closed, unless that one is earlier. */
  public Scope attach() {
    return ScopeStack.narrow(this);
  }

  /**
   * Runs the action when this deadline expires, or promptly if it has. The action runs on a worker
   * thread, and may block. Cancel the alarm once the work is done.
   */
  public Alarm onExpiry(Runnable action) {
    TimerEntry alarm = TimerEntry.of(expiresAt, Objects.requireNonNull(action, "action"));
    if (isBounded()) {
      clock.arm(alarm);
    }
    return alarm;
  }

  /**
   * Returns this deadline with an observer, which hears of every {@link Retrier} that gives up
   * under it: in inner scopes too, and on any thread that it is carried to. A server uses this to
   * tell its own caller not to retry.
   */
  public Deadline observingGiveUps(Consumer<GaveUp> observer) {
    return observedBy(List.of(observer));
  }

  /**
   * Returns this deadline, marked as that of a health check. Calls under it, in inner scopes too,
   * follow their usual policy. But they spend none of real callers' quota, teach no cost, and are
   * neither reported nor logged.
   */
  public Deadline asProbe() {
    return observingGiveUps(PROBE);
  }

  /** Returns whether this deadline has the mark of {@link #asProbe}. */
  public boolean isProbe() {
    return !observers.isEmpty() && observers.contains(PROBE);
  }

  /**
   * For adapters: returns a stand-in that never expires, and so cuts nothing. It remembers this
   * deadline for {@link #reportIfOverdue}.
   */
  public Deadline observedOnly(Listener listener) {
    return isBounded()
        ? unboundedOn(clock).observedBy(observers).observingGiveUps(new Unenforced(this, listener))
        : this;
  }

  /**
   * For adapters: call this when work ends. If this stands in for a deadline that has passed, the
   * log and the listener hear that the work would have been cut.
   */
  public void reportIfOverdue(String name) {
    for (int i = 0; i < observers.size(); i++) {
      Consumer<GaveUp> observer = observers.get(i);
      if (observer instanceof Unenforced && ((Unenforced) observer).reportIfOverdue(name)) {
        return;
      }
    }
  }

  /** Returns a task that runs under this deadline, in place of whatever its thread has. */
  public Runnable wrapRunnable(Runnable task) {
    Objects.requireNonNull(task, "task");
    return () -> {
      try (Scope scope = ScopeStack.push(this)) {
        task.run();
      }
    };
  }

  /** As {@link #wrapRunnable}. */
  public <T> Callable<T> wrapCallable(Callable<T> task) {
    Objects.requireNonNull(task, "task");
    return () -> {
      try (Scope scope = ScopeStack.push(this)) {
        return task.call();
      }
    };
  }

  /** As {@link #wrapRunnable}. */
  public <T> Supplier<T> wrapSupplier(Supplier<T> task) {
    Objects.requireNonNull(task, "task");
    return () -> {
      try (Scope scope = ScopeStack.push(this)) {
        return task.get();
      }
    };
  }

  /** Returns a phrase such as "the 3 s deadline set by GET /panel". */
  @Override
  public String toString() {
    if (!isBounded()) {
      return "no deadline";
    }
    String setBy = origin.isEmpty() ? "" : " set by " + Text.oneLine(origin);
    return "the " + Nanos.format(budget) + " deadline" + setBy;
  }

  static Deadline unboundedOn(Clock clock) {
    return new Deadline(clock, 0, UNBOUNDED, "", List.of());
  }

  long expiresAt() {
    return expiresAt;
  }

  long remainingAt(long now) {
    return isBounded() ? Math.max(0, expiresAt - now) : UNBOUNDED;
  }

  boolean isExpiredAt(long now) {
    return remainingAt(now) == 0;
  }

  /** Returns this deadline, or one {@code limit} from now if that comes first. */
  Deadline limitedTo(long limit, long now, String setBy) {
    return limit < remainingAt(now)
        ? new Deadline(clock, now + limit, limit, setBy, observers)
        : this;
  }

  void announce(GaveUp gaveUp) {
    observers.forEach(observer -> Guarded.run(() -> observer.accept(gaveUp)));
  }

  private boolean isBefore(Deadline other) {
    if (!isBounded() || !other.isBounded()) {
      // Between two unbounded ones, keep the one that carries a test's clock.
      return isBounded() || (!other.isBounded() && other.clock == NONE.clock);
    }
    return clock == other.clock
        ? expiresAt - other.expiresAt < 0
        : remaining().compareTo(other.remaining()) < 0;
  }

  private Deadline observedBy(List<Consumer<GaveUp>> more) {
    if (more.isEmpty() || observers.containsAll(more)) {
      return this;
    }
    if (observers.isEmpty()) {
      return new Deadline(clock, expiresAt, budget, origin, more);
    }
    List<Consumer<GaveUp>> all = new ArrayList<>(observers);
    all.removeAll(more);
    all.addAll(more);
    return new Deadline(clock, expiresAt, budget, origin, all);
  }

  /** The stretch of code for which a deadline is attached. Use it in try-with-resources. */
  public interface Scope extends AutoCloseable {
    /**
     * Restores the deadline that the thread had before. Closing twice does nothing. Inner scopes
     * that are still open are discarded, with a warning in the log.
     */
    @Override
    void close();
  }
}
