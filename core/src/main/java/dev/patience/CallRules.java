package dev.patience;

import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * What one kind of operation knows about its own results and failures. A {@link Retrier} holds the
 * policy: how often, and how far apart. Rules are immutable, so they can be kept in a constant.
 *
 * <pre>{@code
 * CallRules<Response> rules = CallRules.<Response>defaults()
 *     .judgingResults(r -> r.isBusy() ? Verdict.retryAfter("busy", r.pause()) : Verdict.accept())
 *     .releasing(Response::close);
 * }</pre>
 *
 * @param <T> the operation's result
 */
public final class CallRules<T> {
  private static final CallRules<Object> DEFAULTS =
      new CallRules<>(
          result -> Verdict.accept(), failure -> Verdict.retry(""), null, () -> true, false, false);

  final Function<? super T, Verdict> results;
  final Function<Throwable, Verdict> failures;
  final BooleanSupplier mayOverlap;
  final boolean hidesResults;
  final boolean background;
  private final @Nullable Consumer<? super T> release;

  private CallRules(
      Function<? super T, Verdict> results,
      Function<Throwable, Verdict> failures,
      @Nullable Consumer<? super T> release,
      BooleanSupplier mayOverlap,
      boolean hidesResults,
      boolean background) {
    this.background = background;
    this.hidesResults = hidesResults;
    this.results = Objects.requireNonNull(results, "results");
    this.failures = Objects.requireNonNull(failures, "failures");
    this.release = release;
    this.mayOverlap = Objects.requireNonNull(mayOverlap, "mayOverlap");
  }

  /** Returns rules that accept every result, and leave failures to the retrier. */
  @SuppressWarnings("unchecked") // They only consume a T.
  public static <T> CallRules<T> defaults() {
    return (CallRules<T>) DEFAULTS;
  }

  /** Judges each result. When retries stop on a result, the caller gets that result. */
  public CallRules<T> judgingResults(Function<? super T, Verdict> judge) {
    return new CallRules<>(judge, failures, release, mayOverlap, hidesResults, background);
  }

  /** Judges each failure. It is retried only if the retrier's predicate agrees too. */
  public CallRules<T> judgingFailures(Function<Throwable, Verdict> judge) {
    return new CallRules<>(results, judge, release, mayOverlap, hidesResults, background);
  }

  /**
   * Frees each result that the caller will not get: one that is retried, comes too late, or loses
   * to an overlapping attempt. An abandoned attempt's future is then not cancelled, since that
   * would lose its result; stop the work through {@link Attempt#onTimeout}.
   */
  public CallRules<T> releasing(Consumer<? super T> release) {
    return new CallRules<>(
        results,
        failures,
        Objects.requireNonNull(release, "release"),
        mayOverlap,
        hidesResults,
        background);
  }

  /** Lets an overlapping retrier start an attempt beside a running one only while this holds. */
  public CallRules<T> overlappingWhile(BooleanSupplier condition) {
    return new CallRules<>(results, failures, release, condition, hidesResults, background);
  }

  /**
   * For adapters: skips the Retry's result predicate, for results of a type that users never see.
   */
  public CallRules<T> hidingResults() {
    return new CallRules<>(results, failures, release, mayOverlap, true, background);
  }

  /**
   * For adapters: marks work that no caller waits for, such as filling a pool. Its attempts are
   * reported, but its end is neither reported nor logged.
   */
  public CallRules<T> inBackground() {
    return new CallRules<>(results, failures, release, mayOverlap, hidesResults, true);
  }

  boolean releases() {
    return release != null;
  }

  void release(@Nullable T result) {
    Consumer<? super T> action = release;
    if (action != null && result != null) {
      Guarded.run(() -> action.accept(result));
    }
  }
}
