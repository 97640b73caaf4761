package dev.patience;

import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A timeout or a number of attempts, which the audit may suggest lowering. */
final class Setting {
  final String name;
  /** Attempts, or nanoseconds. A timeout that is not set has {@link Nanos#MAX}. */
  final long value;

  final boolean countsAttempts;
  /** The unit that its number is typed in, or null if it takes a Duration. */
  private final @Nullable TimeUnit unit;

  private Setting(String name, long value, boolean countsAttempts, @Nullable TimeUnit unit) {
    this.name = Text.oneLine(name);
    this.value = Math.min(value, Nanos.MAX);
    this.countsAttempts = countsAttempts;
    this.unit = unit;
  }

  static Setting ofAttempts(String name, int attempts) {
    return new Setting(name, attempts, true, null);
  }

  static Setting ofDuration(String name, long nanos) {
    return new Setting(name, nanos, false, null);
  }

  static Setting ofNumber(String name, long amount, TimeUnit unit) {
    return new Setting(name, amount <= 0 ? Nanos.MAX : unit.toNanos(amount), false, unit);
  }

  long valueWith(Map<String, Long> changes) {
    return Math.min(value, changes.getOrDefault(name, value));
  }

  /** Returns the nearest timeout that can be typed: never 0, which would mean for ever. */
  long typeable(long nanos) {
    return unit == null ? nanos : unit.toNanos(Math.max(1, nanos / unit.toNanos(1)));
  }

  String describeAs(long changed) {
    if (countsAttempts) {
      return name + " = " + changed;
    }
    boolean inSeconds = unit != TimeUnit.MILLISECONDS && changed % Nanos.SECOND == 0;
    return name
        + " = "
        + (inSeconds ? changed / Nanos.SECOND + " s" : changed / Nanos.MILLISECOND + " ms");
  }

  @Override
  public String toString() {
    return value == Nanos.MAX ? "no " + name : Nanos.format(value) + " " + name;
  }
}
