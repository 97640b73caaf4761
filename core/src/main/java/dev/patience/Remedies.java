package dev.patience;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;

/** Searches for settings that fit, with the same arithmetic that judges them. */
final class Remedies {
  /** Hikari refuses less, and little connects in less. */
  private static final long SHORTEST = 250 * Nanos.MILLISECOND;

  private static final List<Integer> ATTEMPTS = List.of(Integer.MAX_VALUE, 4, 3, 2, 1);

  private final WorstCase subject;
  private final long patience;

  Remedies(WorstCase subject, long patience) {
    this.subject = subject;
    this.patience = patience;
  }

  /** Returns the longest deadline that fits, and leaves a tenth for the network and the answer. */
  Optional<String> deadline() {
    long most = patience - patience / 10;
    long found = longest(Math.max(1, patience / 10), most, each -> fits(each, Map.of()));
    return found == 0
        ? Optional.empty()
        : Optional.of(Setting.ofDuration("an enforced deadline", found).describeAs(found));
  }

  /** Shortens timeouts down to a second before it takes attempts away. */
  Optional<String> settings(long deadline) {
    for (int attempts : ATTEMPTS) {
      long least = attempts == 1 ? SHORTEST : Nanos.SECOND;
      long most = Math.max(least, patience);
      long timeout = longest(least, most, each -> fits(deadline, capped(attempts, each)));
      if (timeout != 0) {
        return Optional.of(describe(fewest(capped(attempts, timeout), deadline)));
      }
    }
    return Optional.empty();
  }

  private Map<String, Long> capped(long attempts, long timeout) {
    Map<String, Long> changes = new HashMap<>();
    for (Setting setting : subject.settings) {
      long cap = setting.countsAttempts ? attempts : setting.typeable(timeout);
      if (cap < setting.value) {
        changes.put(setting.name, cap);
      }
    }
    return changes;
  }

  private Map<String, Long> fewest(Map<String, Long> changes, long deadline) {
    for (Setting setting : subject.settings) {
      Long change = changes.remove(setting.name);
      if (change != null && !fits(deadline, changes)) {
        changes.put(setting.name, change);
      }
    }
    return changes;
  }

  private String describe(Map<String, Long> changes) {
    return subject.settings.stream()
        .filter(setting -> setting.valueWith(changes) < setting.value)
        .map(setting -> setting.describeAs(setting.valueWith(changes)))
        .distinct()
        .collect(Collectors.joining(" and "));
  }

  private boolean fits(long deadline, Map<String, Long> changes) {
    return subject.under(deadline, changes) <= patience;
  }

  /** Returns the longest round time in that range that passes, or 0. Shorter ones pass too. */
  private static long longest(long least, long most, LongPredicate passes) {
    for (long step : new long[] {Nanos.SECOND, 10 * Nanos.MILLISECOND, Nanos.MILLISECOND}) {
      long first = (least + step - 1) / step;
      long passing = first - 1;
      long failing = most / step + 1;
      while (failing - passing > 1) {
        long middle = (passing + failing) / 2;
        if (passes.test(middle * step)) {
          passing = middle;
        } else {
          failing = middle;
        }
      }
      if (passing >= first) {
        return passing * step;
      }
    }
    return 0;
  }
}
