package dev.patience;

import dev.patience.GaveUp.Reason;
import dev.patience.Setback.NoFailure;
import io.github.resilience4j.core.EventProcessor;
import io.github.resilience4j.retry.MaxRetriesExceededException;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.event.RetryEvent;
import io.github.resilience4j.retry.event.RetryOnErrorEvent;
import io.github.resilience4j.retry.event.RetryOnIgnoredErrorEvent;
import io.github.resilience4j.retry.event.RetryOnRetryEvent;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Tells a {@link Retry} what one call did. Its context announces a retry before we could veto it,
 * and has no word for giving up early. So the context hears only what it would have decided itself,
 * and the rest is published past it.
 */
final class RetryEvents {
  private final RetryPolicy policy;
  private final Retry.AsyncContext<Object> context;
  private int countedRetries;

  RetryEvents(RetryPolicy policy) {
    this.policy = policy;
    this.context = policy.retry.asyncContext();
  }

  /** Announces a retry that will happen, and returns the wait that was announced. */
  long retrying(int attempt, Throwable failure, long wait) {
    if (NoFailure.isRejectedResult(failure)) {
      tellResult((NoFailure) failure);
      countedRetries++;
    } else if (policy.retries(failure)) {
      countedRetries++;
      return policy.publishedWait(wait, () -> tellFailure(failure));
    }
    publish(new RetryOnRetryEvent(name(), attempt, null, TimeUnit.NANOSECONDS.toMillis(wait)));
    return wait;
  }

  void succeeded() {
    Guarded.run(context::onComplete);
  }

  /**
   * Announces the end. Returns the exception that {@code failAfterMaxAttempts} asks for, if any.
   */
  @Nullable Throwable gaveUp(int attempts, Throwable failure, Reason reason) {
    boolean contextRanOut =
        reason == Reason.ATTEMPTS_EXHAUSTED && countedRetries + 1 == policy.maxAttempts;
    if (NoFailure.isRejectedResult(failure) && contextRanOut) {
      tellResult((NoFailure) failure);
      return tellResultsRanOut();
    }
    if (contextRanOut
        || (reason == Reason.NOT_RETRYABLE
            && !(failure instanceof NoFailure)
            && !policy.retries(failure))) {
      tellFailure(failure);
    } else {
      policy.earlyStops.increment();
      publish(
          reason == Reason.NOT_RETRYABLE
              ? new RetryOnIgnoredErrorEvent(name(), failure)
              : new RetryOnErrorEvent(name(), attempts, failure));
    }
    // Whoever asks for that exception expects no rejected result, however the retries end.
    return NoFailure.isRejectedResult(failure)
            && policy.retry.getRetryConfig().isFailAfterMaxAttempts()
        ? MaxRetriesExceededException.createMaxRetriesExceededException(policy.retry)
        : null;
  }

  private @Nullable Throwable tellResultsRanOut() {
    try {
      context.onComplete();
    } catch (MaxRetriesExceededException asked) {
      return asked;
    } catch (RuntimeException fromListener) {
      Guarded.report(fromListener);
    }
    return null;
  }

  /** Returns the published wait in milliseconds, or -1. */
  private long tellFailure(Throwable failure) {
    long[] wait = {-1};
    // The context strips one such wrapper, and must judge the same exception as we did.
    Guarded.run(() -> wait[0] = context.onError(new CompletionException(null, failure)));
    return wait[0];
  }

  @SuppressWarnings("NullAway") // resilience4j takes null results.
  private void tellResult(NoFailure rejection) {
    context.onResult(rejection.result);
  }

  @SuppressWarnings("unchecked") // A Retry's processor takes every RetryEvent.
  private void publish(RetryEvent event) {
    Object publisher = policy.retry.getEventPublisher();
    if (publisher instanceof EventProcessor) {
      Guarded.run(() -> ((EventProcessor<RetryEvent>) publisher).processEvent(event));
    }
  }

  private String name() {
    return policy.retry.getName();
  }
}
