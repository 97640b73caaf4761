package dev.patience;

import java.util.List;
import java.util.Map;

/** Adds up the attempts and waits of one policy. */
final class Attempts {
  private final String name;
  private final Setting maxAttempts;
  private final Waits waits;

  Attempts(String name, RetryPolicy policy) {
    this.name = Text.oneLine(name);
    this.maxAttempts = Setting.ofAttempts("maxAttempts of " + name, policy.maxAttempts);
    this.waits = Waits.of(policy);
  }

  static Setting totalLimitOf(Retrier retrier) {
    return Setting.ofDuration("totalLimit of " + retrier.name(), retrier.limits.perCall);
  }

  /** A plain Retry makes every attempt and sleeps every wait, whatever the deadline. */
  WorstCase plain(WorstCase attempt) {
    WorstCase.Timing timing =
        (start, deadline, changes) -> {
          long end = attempt.timing.end(start, deadline, changes);
          for (long wait : waits.longest.subList(0, retries(changes))) {
            end = attempt.timing.end(Nanos.sum(end, wait), deadline, changes);
          }
          return isEndless(changes) ? WorstCase.NEVER : end;
        };
    return described(timing, attempt.arithmetic, attempt, maxAttempts);
  }

  /** A retrier starts nothing after the deadline, though an attempt may ignore it and run on. */
  WorstCase under(Retrier retrier, WorstCase attempt) {
    Setting cap = Setting.ofDuration("attemptTimeout of " + name, retrier.limits.perAttempt);
    long room = retrier.limits.minAttemptTime;
    WorstCase.Timing capped = attempt.timing.cappedBy(cap);
    WorstCase.Timing timing =
        (start, deadline, changes) -> {
          long end = capped.end(Math.min(start, deadline), deadline, changes);
          long earliestRetry = 0;
          for (int i = 0; i < retries(changes); i++) {
            earliestRetry = Nanos.sum(earliestRetry, waits.least.get(i));
            if (earliestRetry + room > deadline && deadline != WorstCase.NEVER) {
              return Math.max(start, end);
            }
            long latest =
                Math.min(Nanos.sum(end, waits.longest.get(i)), latestRetry(deadline, room));
            end = Math.max(end, capped.end(latest, deadline, changes));
          }
          if (isEndless(changes)) {
            end = Math.max(end, capped.end(latestRetry(deadline, room), deadline, changes));
          }
          return Math.max(start, end);
        };
    String each = attempt.arithmetic + (cap.value == WorstCase.NEVER ? "" : ", with " + cap);
    WorstCase all = described(timing, each, attempt, maxAttempts, cap);
    return retrier.limits.perCall == TimeLimits.NONE ? all : all.underTotalLimitOf(retrier);
  }

  private static long latestRetry(long deadline, long room) {
    return deadline == WorstCase.NEVER ? deadline : deadline - room;
  }

  private int retries(Map<String, Long> changes) {
    return (int) Math.min(waits.longest.size(), maxAttempts.valueWith(changes) - 1);
  }

  private boolean isEndless(Map<String, Long> changes) {
    return waits.endless && maxAttempts.valueWith(changes) == maxAttempts.value;
  }

  private WorstCase described(
      WorstCase.Timing timing, String each, WorstCase attempt, Setting... own) {
    if (waits.unreadable) {
      return WorstCase.sum(List.of(attempt, WorstCase.unknown("the waits of " + name)))
          .noting("The interval function of " + name + " depends on the failure, or throws.");
    }
    int attempts = waits.longest.size() + 1;
    String arithmetic;
    if (waits.endless) {
      arithmetic = "endless attempts x (" + each + ")";
    } else if (attempts == 1) {
      arithmetic = "1 attempt x (" + each + ")";
    } else {
      String total = Nanos.format(Waits.total(waits.longest));
      arithmetic = attempts + " attempts x (" + each + ") + " + total + " of waits";
    }
    WorstCase all = new WorstCase(timing, arithmetic, List.of(attempt), own);
    return waits.sampled
        ? all.noting("The waits of " + name + " are random: their top is found by sampling.")
        : all;
  }
}
