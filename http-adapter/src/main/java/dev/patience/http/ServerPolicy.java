package dev.patience.http;

import dev.patience.Deadline;
import dev.patience.Listener;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * What deadline a server gives each request. Immutable.
 *
 * <p>Whoever sets a deadline chooses where the handler stops: say, just before it counts a failed
 * login. So use {@link #edge} wherever strangers can call.
 */
public final class ServerPolicy {
  private static final long NO_LIMIT = DeadlineHeader.NO_LIMIT;
  private static final long DEFAULT_RESERVE = TimeUnit.MILLISECONDS.toNanos(50);
  private static final List<DeadlineHeader> HEADERS = List.of(DeadlineHeader.values());

  private final PathBudgets budgets;
  /** Null at the edge. */
  private final @Nullable Predicate<IncomingRequest> trusted;

  private final @Nullable Duration reserve;
  /** Null where deadlines are enforced. */
  private final @Nullable Listener observer;

  private ServerPolicy(
      PathBudgets budgets,
      @Nullable Predicate<IncomingRequest> trusted,
      @Nullable Duration reserve,
      @Nullable Listener observer) {
    this.observer = observer;
    this.budgets = budgets;
    this.trusted = trusted;
    this.reserve = reserve;
  }

  /** Gives every request this budget, whatever its headers say. */
  public static ServerPolicy edge(Duration budget) {
    return new ServerPolicy(PathBudgets.of(nanos(budget)), null, null, null);
  }

  /** Gives a request the shortest of this budget and its deadline headers. */
  public static ServerPolicy internal(Duration budget) {
    return new ServerPolicy(PathBudgets.of(nanos(budget)), request -> true, null, null);
  }

  /** Gives a request the shortest of its deadline headers, and no deadline if it has none. */
  public static ServerPolicy internal() {
    return new ServerPolicy(PathBudgets.of(NO_LIMIT), request -> true, null, null);
  }

  /** Obeys the headers only of requests that pass. The others get the budget. */
  public ServerPolicy trusting(Predicate<IncomingRequest> requests) {
    if (trusted == null) {
      throw new IllegalStateException("trusting needs an internal policy: edge obeys no header");
    }
    return new ServerPolicy(
        budgets, Objects.requireNonNull(requests, "trusting"), reserve, observer);
  }

  /** Sets another budget for a path and all below it. The longest such path decides. */
  public ServerPolicy budget(String path, Duration budget) {
    return new ServerPolicy(budgets.with(path, nanos(budget)), trusted, reserve, observer)
        .checked();
  }

  /** Sets no budget for a path and all below it, such as a stream. Trusted headers still hold. */
  public ServerPolicy noBudget(String path) {
    return new ServerPolicy(budgets.with(path, NO_LIMIT), trusted, reserve, observer);
  }

  /** Keeps this long for writing the answer, in place of a tenth of the time, up to 50 ms. */
  public ServerPolicy reserve(Duration reserve) {
    if (Objects.requireNonNull(reserve, "reserve").isNegative()) {
      throw new IllegalArgumentException("reserve must not be negative, but was " + reserve);
    }
    return new ServerPolicy(budgets, trusted, reserve, observer).checked();
  }

  /**
   * Enforces nothing: handlers run with no deadline, and the filter changes no answer. Requests,
   * and observed work inside them, that end past what would have been their deadline are reported
   * through {@link Listener#wouldHaveCut} and the log.
   */
  public ServerPolicy observeOnly(Listener listener) {
    return new ServerPolicy(
        budgets, trusted, reserve, Objects.requireNonNull(listener, "listener"));
  }

  boolean enforces() {
    return observer == null;
  }

  Deadline deadlineFor(IncomingRequest request) {
    Deadline due = RequestQueue.lessWait(dueFor(request), enforces());
    return observer == null ? due : due.observedOnly(observer);
  }

  private Deadline dueFor(IncomingRequest request) {
    String path = request.path();
    long shortest = budgets.forPath(path);
    String setBy = "the server's budget";
    if (trusted != null && trusted.test(request)) {
      for (DeadlineHeader header : HEADERS) {
        for (String line : request.headers(header.readAs)) {
          long asked = header.shortestIn(line);
          if (asked < shortest) {
            shortest = asked;
            setBy = header.readAs;
          }
        }
      }
    }
    if (shortest == NO_LIMIT) {
      return Deadline.none();
    }
    String origin = setBy + " for " + request.method() + " " + path + RequestQueue.describeWait();
    return Deadline.after(Duration.ofNanos(shortest), origin)
        .minus(
            reserve != null ? reserve : Duration.ofNanos(Math.min(DEFAULT_RESERVE, shortest / 10)));
  }

  private static long nanos(Duration budget) {
    if (Objects.requireNonNull(budget, "budget").isNegative() || budget.isZero()) {
      throw new IllegalArgumentException("budget must be positive, but was " + budget);
    }
    return TimeUnit.NANOSECONDS.convert(budget);
  }

  private ServerPolicy checked() {
    if (reserve != null && TimeUnit.NANOSECONDS.convert(reserve) >= budgets.shortest()) {
      throw new IllegalArgumentException(
          "reserve must be shorter than every budget, but was " + reserve);
    }
    return this;
  }
}
