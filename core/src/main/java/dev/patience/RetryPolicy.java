package dev.patience;

import dev.patience.Setback.NoFailure;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import io.vavr.control.Either;
import java.nio.channels.ClosedByInterruptException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Reads the policy from a resilience4j {@link Retry}, without making it count or publish. */
final class RetryPolicy {
  /** Hands a decided wait to the interval function of a Retry that we built, for its event. */
  private static final ThreadLocal<Long> DECIDED_MILLIS = new ThreadLocal<>();

  final Retry retry;
  final int maxAttempts;

  // What a RetryConfig has no setting for.
  final boolean overlaps;
  final boolean retriesAlreadyRetried;

  /** The calls that the Retry's own counters miss. */
  final LongAdder earlyStops = new LongAdder();
  /** Null where the Retry is the user's, and its interval function decides. */
  private final @Nullable Backoff backoff;

  private final RetryConfig config;
  private final @Nullable Predicate<Object> rejectsResult;
  /** A context that never saw a failure has no state, so first-try successes share one. */
  private final Retry.AsyncContext<Object> firstTry;

  RetryPolicy(
      Retry retry, @Nullable Backoff backoff, boolean overlaps, boolean retriesAlreadyRetried) {
    this.retry = retry;
    this.backoff = backoff;
    this.overlaps = overlaps;
    this.retriesAlreadyRetried = retriesAlreadyRetried;
    this.config = retry.getRetryConfig();
    this.maxAttempts = config.getMaxAttempts();
    this.rejectsResult = config.getResultPredicate();
    this.firstTry = retry.asyncContext();
  }

  static RetryPolicy of(Retry usersOwn) {
    return new RetryPolicy(usersOwn, null, false, false);
  }

  static Retry newRetry(
      String name, int maxAttempts, Backoff backoff, Predicate<Throwable> retryOn) {
    RetryConfig config =
        RetryConfig.custom()
            .maxAttempts(maxAttempts)
            .retryOnException(failure -> failure instanceof NoFailure || retryOn.test(failure))
            .intervalFunction(
                attempt -> {
                  Long decided = DECIDED_MILLIS.get();
                  return decided != null
                      ? decided
                      : TimeUnit.NANOSECONDS.toMillis(backoff.after(attempt, 0.5));
                })
            .build();
    return Retry.of(name, config);
  }

  boolean retries(Throwable failure) {
    return config.getExceptionPredicate().test(failure);
  }

  @SuppressWarnings("NullAway") // resilience4j shows its predicate null results too.
  boolean rejects(@Nullable Object result) {
    return rejectsResult != null && rejectsResult.test(result);
  }

  boolean hasDefaultWaits() {
    return backoff != null && backoff.isDefault;
  }

  /** Returns the wait after that attempt. A negative one is resilience4j's way to say stop. */
  long waitAfter(int attempt, Throwable failure, Clock clock) {
    if (backoff != null) {
      return backoff.after(attempt, clock.random());
    }
    // The one use of vavr, which resilience4j 2 replaces.
    Either<Throwable, Object> outcome =
        NoFailure.isRejectedResult(failure)
            ? Either.right(((NoFailure) failure).result)
            : Either.left(failure);
    return nanos(config.getIntervalBiFunction().apply(attempt, outcome));
  }

  /** Returns a wait with no call to go by: the top of ours, or one draw of the user's function. */
  @SuppressWarnings(
      "NullAway") // A function that needs the failure throws, and so gives itself away.
  long peekAtWait(int attempt) {
    return backoff != null
        ? backoff.after(attempt, 1)
        : nanos(config.getIntervalBiFunction().apply(attempt, null));
  }

  /**
   * Runs a step of a context, which publishes a wait and returns it in milliseconds. A Retry that
   * we built publishes the decided wait; the user's own draws its jitter again.
   */
  long publishedWait(long decided, LongSupplier step) {
    DECIDED_MILLIS.set(TimeUnit.NANOSECONDS.toMillis(decided));
    try {
      long published = nanos(step.getAsLong());
      return backoff == null ? published : decided;
    } finally {
      DECIDED_MILLIS.remove();
    }
  }

  void succeededAtFirstTry() {
    firstTry.onComplete();
  }

  private static long nanos(long millis) {
    return Math.min(Nanos.MAX, TimeUnit.MILLISECONDS.toNanos(millis));
  }

  /** Returns the same policy, on a Retry that nobody watches. */
  RetryPolicy unwatched() {
    return new RetryPolicy(
        Retry.of(retry.getName(), config), backoff, overlaps, retriesAlreadyRetried);
  }

  static boolean isRetryableByDefault(Throwable failure) {
    // A timeout's cause may be the interrupt or the cancel that we used to end the attempt.
    return failure instanceof AttemptTimeout
        || (failure instanceof Exception
            && Causes.chain(failure).stream().noneMatch(RetryPolicy::isInterruptOrCancellation));
  }

  private static boolean isInterruptOrCancellation(Throwable failure) {
    return failure instanceof InterruptedException
        || failure instanceof ClosedByInterruptException
        || failure instanceof CancellationException;
  }
}
