package dev.patience;

import io.github.resilience4j.retry.Retry;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.Collectors;

/**
 * Something that takes time, and whose settings say how much. A {@link BudgetAudit} adds it up.
 *
 * <p>A {@link Retrier} is one, and so is what the adapters wrap. The factories here describe
 * everything else, and nest one in another.
 */
public interface Budgeted {
  /** Reads the settings as they are now. It opens no connection. */
  WorstCase worstCase();

  /** Describes a step that ignores deadlines, and that a timeout of your own ends. */
  static Budgeted timeout(String setting, Duration timeout) {
    return WorstCase.of(Setting.ofDuration(setting, Nanos.positive(setting, timeout)));
  }

  /** Describes a plain resilience4j Retry, whose attempts each end within that time. */
  static Budgeted of(Retry retry, Duration attemptTimeout) {
    return of(retry, timeout("attemptTimeout of " + retry.getName(), attemptTimeout));
  }

  /** Describes a plain resilience4j Retry around that attempt. It knows of no deadline. */
  static Budgeted of(Retry retry, Budgeted attempt) {
    return new Attempts(retry.getName(), RetryPolicy.of(retry)).plain(attempt.worstCase());
  }

  /** Describes a retrier around that attempt, which may or may not stop at a deadline. */
  static Budgeted of(Retrier retrier, Budgeted attempt) {
    return new Attempts(retrier.name(), retrier.policy).under(retrier, attempt.worstCase());
  }

  /** Describes steps that follow one another, under one deadline. */
  static Budgeted inSequence(Budgeted... steps) {
    if (steps.length == 0) {
      throw new IllegalArgumentException("inSequence needs at least one step");
    }
    return WorstCase.sum(
        Arrays.stream(steps).map(Budgeted::worstCase).collect(Collectors.toList()));
  }
}
