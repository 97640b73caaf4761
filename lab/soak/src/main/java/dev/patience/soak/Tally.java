package dev.patience.soak;

import dev.patience.rig.Transfer.Outcome;
import java.util.Arrays;

/** How one load's calls ended. */
final class Tally {
  private static final String ROW = "%-22s %9s %9s %9s %14s";
  static final String HEADING = String.format(ROW, "", "done", "failed", "unknown", "latest by");

  final String name;
  private final long[] counts = new long[Outcome.values().length];
  private long worstNanos;

  Tally(String name) {
    this.name = name;
  }

  synchronized void add(Outcome outcome, long count) {
    counts[outcome.ordinal()] += count;
  }

  synchronized void late(long nanos) {
    worstNanos = Math.max(worstNanos, nanos);
  }

  synchronized long calls() {
    return Arrays.stream(counts).sum();
  }

  @Override
  public synchronized String toString() {
    return String.format(
        ROW, name, counts[0], counts[1], counts[2], worstNanos / 1_000_000 + " ms");
  }
}
