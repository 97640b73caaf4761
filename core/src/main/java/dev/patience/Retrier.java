package dev.patience;

import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.timelimiter.TimeLimiter;
import io.github.resilience4j.timelimiter.TimeLimiterConfig;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Retries an operation, but only while its caller is still waiting.
 *
 * <p>The first attempt runs whenever any time is left. A retry runs only if the failure is
 * retryable, attempts remain, the quota allows it, and the wait plus the cost of an attempt fits
 * before the {@link Deadline}. Otherwise the call ends at once.
 *
 * <p>A call that runs out of time throws {@link DeadlineExceededException}. Any other throws its
 * last failure, with a suppressed {@link GaveUp} that says why.
 *
 * <p>A retrier is thread-safe. Keep one for each dependency: it learns what an attempt costs there,
 * and holds the quota.
 */
public final class Retrier implements Budgeted {
  final RetryPolicy policy;
  final TimeLimits limits;
  final CallReporter reporter;
  final Latencies latencies;
  final RetryQuota quota;
  final @Nullable FitWatch fitWatch;
  private final String name;

  private Retrier(
      String name,
      RetryPolicy policy,
      TimeLimits limits,
      CallReporter reporter,
      Latencies latencies,
      RetryQuota quota,
      @Nullable FitWatch fitWatch) {
    this.name = name;
    this.policy = policy;
    this.limits = limits;
    this.reporter = reporter;
    this.latencies = latencies;
    this.quota = quota;
    this.fitWatch = fitWatch;
  }

  private static Retrier fresh(
      String name, RetryPolicy policy, TimeLimits limits, Listener listener) {
    return new Retrier(
        name,
        policy,
        limits,
        new CallReporter(name, listener),
        new Latencies(),
        new RetryQuota(),
        FitWatch.of(name, policy, limits));
  }

  /** Starts from the defaults: 4 attempts, about 0.25, 0.75 and 2.25 s apart. */
  public static Builder builder(String name) {
    return new Builder(name, null);
  }

  /** Starts from your own Retry, whose attempts, waits and predicates are taken as they are. */
  public static Builder builder(Retry retry) {
    return new Builder(retry.getName(), retry);
  }

  /**
   * Runs the operation on this thread, under the current deadline. Code that is running is stopped
   * only through {@link Attempt#onTimeout} or {@link Builder#interruptOnTimeout}. A success is
   * returned even if it is late.
   */
  public <T, E extends Exception> T call(Operation<T, E> operation) throws E {
    return call(Deadline.none(), operation);
  }

  /** As {@link #call(Operation)}, under the earlier of this deadline and the current one. */
  public <T, E extends Exception> T call(Deadline deadline, Operation<T, E> operation) throws E {
    return call(deadline, CallRules.defaults(), operation);
  }

  /** As {@link #call(Deadline, Operation)}, with rules for the operation's outcomes. */
  public <T, E extends Exception> T call(
      Deadline deadline, CallRules<T> rules, Operation<T, E> operation) throws E {
    Objects.requireNonNull(operation, "operation");
    return BlockingCall.run(newCall(deadline, rules), operation);
  }

  /** As {@link #call(Operation)}, for work with no result. */
  public <E extends Exception> void run(Action<E> action) throws E {
    run(Deadline.none(), action);
  }

  /** As {@link #call(Deadline, Operation)}, for work with no result. */
  @SuppressWarnings("NullAway") // Null is what resilience4j's own runnables give.
  public <E extends Exception> void run(Deadline deadline, Action<E> action) throws E {
    Objects.requireNonNull(action, "action");
    call(
        deadline,
        attempt -> {
          action.run(attempt);
          return null;
        });
  }

  /**
   * Starts the operation under the current deadline, and returns a future that completes by then.
   * The first attempt starts on this thread, and later ones on a worker, with this thread's MDC. An
   * attempt that is given up on is cancelled. Cancelling the future stops the call.
   */
  public <T> CompletableFuture<T> callAsync(AsyncOperation<T> operation) {
    return callAsync(Deadline.none(), operation);
  }

  /** As {@link #callAsync(AsyncOperation)}, under the earlier of this and the current deadline. */
  public <T> CompletableFuture<T> callAsync(Deadline deadline, AsyncOperation<T> operation) {
    return callAsync(deadline, CallRules.defaults(), operation);
  }

  /** As {@link #callAsync(Deadline, AsyncOperation)}, with rules for the operation's outcomes. */
  public <T> CompletableFuture<T> callAsync(
      Deadline deadline, CallRules<T> rules, AsyncOperation<T> operation) {
    Objects.requireNonNull(operation, "operation");
    return new AsyncCall<>(newCall(deadline, rules), operation).start();
  }

  /**
   * Returns a retrier with the same policy and Retry, and with its own cost, quota and name in
   * failures. The listener still hears this one's name.
   */
  public Retrier forTarget(String name) {
    Objects.requireNonNull(name, "name");
    return new Retrier(name, policy, limits, reporter, new Latencies(), new RetryQuota(), fitWatch);
  }

  /** For adapters: returns this retrier, cost and quota included, with one more listener. */
  public Retrier reportingTo(Listener listener) {
    return new Retrier(name, policy, limits, reporter.and(listener), latencies, quota, fitWatch);
  }

  /**
   * For adapters: returns this retrier, for callers whose retries the other makes in the
   * background. The warning about settings that cannot fit then compares the other's with these
   * callers' deadlines.
   */
  public Retrier standingInFor(Retrier other) {
    return new Retrier(name, policy, limits, reporter, latencies, quota, other.fitWatch);
  }

  /** For adapters: returns all that listen to this retrier, as {@link Listener#all} does. */
  public Listener listener() {
    return reporter.listener;
  }

  /** Returns the name that failures give. */
  public String name() {
    return name;
  }

  /** Returns the Retry that holds the policy, for its events and metrics. */
  public Retry retry() {
    return policy.retry;
  }

  /** Returns the TimeLimiter, if attempts are capped. */
  public Optional<TimeLimiter> timeLimiter() {
    return Optional.ofNullable(limits.limiter);
  }

  /**
   * Counts the calls that ended for a reason that resilience4j does not know, such as the deadline
   * or the quota. The Retry publishes an event for each, but its own four counters miss them.
   */
  public long earlyStops() {
    return policy.earlyStops.sum();
  }

  /**
   * Assumes that the operation stops at its attempt's deadline. For one that does not, see {@link
   * Budgeted#of(Retrier, Budgeted)}.
   */
  @Override
  public WorstCase worstCase() {
    return Budgeted.of(this, WorstCase.unbounded("the operation").endingAtDeadline())
        .worstCase()
        .noting("This assumes that the operation stops at its attempt's deadline.");
  }

  long attemptCost() {
    return Math.max(limits.minAttemptTime, latencies.cost());
  }

  private <T> Call<T> newCall(Deadline deadline, CallRules<T> rules) {
    Objects.requireNonNull(rules, "rules");
    Deadline callers = Deadline.current().earliest(deadline);
    return callers.isProbe()
        ? new Call<>(forProbe(), rules.inBackground(), callers)
        : new Call<>(this, rules, callers);
  }

  /** Returns the same settings, and nothing that real calls count, learn or spend. */
  private Retrier forProbe() {
    return fresh(name, policy.unwatched(), limits.unwatched(name), Listeners.NONE);
  }

  /** Blocking work with a result. */
  @FunctionalInterface
  public interface Operation<T, E extends Exception> {
    /** Makes one attempt, with the attempt's deadline attached. */
    T run(Attempt attempt) throws E;
  }

  /** Blocking work with no result. */
  @FunctionalInterface
  public interface Action<E extends Exception> {
    /** Makes one attempt, with the attempt's deadline attached. */
    void run(Attempt attempt) throws E;
  }

  /** Work that completes later. */
  @FunctionalInterface
  public interface AsyncOperation<T> {
    /** Starts one attempt without blocking, with the attempt's deadline attached. */
    CompletionStage<T> start(Attempt attempt) throws Exception;
  }

  /** A retrier's settings. Each one refuses nonsense when it is set. */
  public static final class Builder {
    private final String name;
    private final @Nullable Retry usersRetry;
    private int maxAttempts = 4;
    private Backoff backoff = Backoff.DEFAULT;
    private long longestWait;
    private Predicate<Throwable> retryOn = RetryPolicy::isRetryableByDefault;
    private @Nullable TimeLimiter limiter;
    private Listener listener = Listeners.NONE;
    private long totalLimit = TimeLimits.NONE;
    private long minAttemptTime;
    private boolean interrupts;
    private boolean overlaps;
    private boolean retriesAlreadyRetried;

    private Builder(String name, @Nullable Retry usersRetry) {
      this.name = Text.checkedName(name);
      this.usersRetry = usersRetry;
    }

    /** Sets the most attempts, the first one included. */
    public Builder maxAttempts(int maxAttempts) {
      refuseBesideUsersRetry("maxAttempts");
      if (maxAttempts < 1) {
        throw new IllegalArgumentException("maxAttempts must be 1 or more, but was " + maxAttempts);
      }
      this.maxAttempts = maxAttempts;
      return this;
    }

    /** Sets the first wait and how each next one grows. These are never jittered or shrunk. */
    public Builder backoff(Duration first, double factor) {
      refuseBesideUsersRetry("backoff");
      if (!Double.isFinite(factor) || factor < 1) {
        throw new IllegalArgumentException("backoff factor must be 1 or more, but was " + factor);
      }
      this.backoff = Backoff.chosen(Nanos.notNegative("backoff", first), factor);
      return this;
    }

    /** Caps the backoff. Default waits are capped at 10 s, and yours not at all. */
    public Builder longestWait(Duration longestWait) {
      refuseBesideUsersRetry("longestWait");
      this.longestWait = Nanos.positive("longestWait", longestWait);
      return this;
    }

    /** Chooses what to retry, in place of every exception but interrupts and cancellation. */
    public Builder retryOn(Predicate<Throwable> retryable) {
      refuseBesideUsersRetry("retryOn");
      this.retryOn = Objects.requireNonNull(retryable, "retryOn");
      return this;
    }

    /**
     * Caps each attempt. One that reaches the cap fails with a {@code TimeoutException}, which is
     * retryable by default. If a blocking call ends on it, it is the cause of a {@link
     * DeadlineExceededException}, since the call does not declare it.
     */
    public Builder attemptTimeout(Duration timeout) {
      Nanos.positive("attemptTimeout", timeout);
      return timeLimiter(
          TimeLimiter.of(name, TimeLimiterConfig.custom().timeoutDuration(timeout).build()));
    }

    /** As {@link #attemptTimeout}, with your own limiter. The later of the two settings holds. */
    public Builder timeLimiter(TimeLimiter limiter) {
      Objects.requireNonNull(limiter, "timeLimiter");
      Nanos.positive("timeLimiter's timeout", limiter.getTimeLimiterConfig().getTimeoutDuration());
      this.limiter = limiter;
      return this;
    }

    /** Gives each call a deadline of its own, which holds unless the caller's is earlier. */
    public Builder totalLimit(Duration limit) {
      this.totalLimit = Nanos.positive("totalLimit", limit);
      return this;
    }

    /** Starts no retry with less time than this, however quick recent attempts were. */
    public Builder minAttemptTime(Duration time) {
      this.minAttemptTime = Nanos.notNegative("minAttemptTime", time);
      return this;
    }

    /** Interrupts a blocking attempt that runs out of time, and clears the flag afterwards. */
    public Builder interruptOnTimeout() {
      this.interrupts = true;
      return this;
    }

    /**
     * Lets async attempts overlap, for work that is safe to run twice. Each wait then runs from the
     * previous attempt's start, that attempt stays alive, and the first success wins. Blocking
     * calls still go in turn.
     */
    public Builder overlap() {
      this.overlaps = true;
      return this;
    }

    /** Retries even what an inner retrier has retried and given up on, which multiplies load. */
    public Builder retryAlreadyRetried() {
      this.retriesAlreadyRetried = true;
      return this;
    }

    /** Adds a listener. */
    public Builder listener(Listener listener) {
      this.listener = Listener.all(this.listener, listener);
      return this;
    }

    /** Returns a new retrier. */
    public Retrier build() {
      TimeLimits limits = new TimeLimits(name, totalLimit, limiter, minAttemptTime, interrupts);
      return fresh(name, policy(), limits, listener);
    }

    private RetryPolicy policy() {
      if (usersRetry != null) {
        return new RetryPolicy(usersRetry, null, overlaps, retriesAlreadyRetried);
      }
      Backoff capped = longestWait == 0 ? backoff : backoff.upTo(longestWait);
      Retry retry = RetryPolicy.newRetry(name, maxAttempts, capped, retryOn);
      return new RetryPolicy(retry, capped, overlaps, retriesAlreadyRetried);
    }

    private void refuseBesideUsersRetry(String setting) {
      if (usersRetry != null) {
        throw new IllegalStateException(
            setting + " cannot be set here: the RetryConfig of '" + name + "' decides that");
      }
    }
  }
}
