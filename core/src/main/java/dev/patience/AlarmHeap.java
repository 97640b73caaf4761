package dev.patience;

import java.util.Arrays;
import java.util.OptionalLong;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Alarms, earliest first. Nearly all are cancelled, which takes {@code PriorityQueue} linear time;
 * here each entry knows its place.
 */
final class AlarmHeap {
  private static final int MIN_CAPACITY = 32;

  private TimerEntry[] entries = new TimerEntry[MIN_CAPACITY];
  private int size;

  synchronized void add(TimerEntry entry) {
    if (size == entries.length) {
      entries = Arrays.copyOf(entries, 2 * size);
    }
    entry.heap = this;
    settle(entry, size++);
  }

  synchronized boolean cancel(TimerEntry entry) {
    if (entry.index >= 0) {
      remove(entry, TimerEntry.CANCELLED);
    }
    return entry.index == TimerEntry.CANCELLED;
  }

  /** Takes the earliest entry if it is due. From then on it cannot be cancelled. */
  synchronized @Nullable TimerEntry takeDue(long now) {
    if (size == 0 || entries[0].when - now > 0) {
      return null;
    }
    TimerEntry due = entries[0];
    remove(due, TimerEntry.RUNG);
    return due;
  }

  synchronized OptionalLong earliest() {
    return size == 0 ? OptionalLong.empty() : OptionalLong.of(entries[0].when);
  }

  private void remove(TimerEntry entry, int fate) {
    TimerEntry last = entries[--size];
    entries[size] = null;
    if (last != entry) {
      settle(last, entry.index);
    }
    entry.index = fate;
    if (entries.length > MIN_CAPACITY && size < entries.length / 4) {
      entries = Arrays.copyOf(entries, entries.length / 2);
    }
  }

  /** Moves the hole up or down to where the entry belongs, and puts it there. */
  private void settle(TimerEntry entry, int hole) {
    while (hole > 0 && isBefore(entry, entries[(hole - 1) / 2])) {
      int parent = (hole - 1) / 2;
      put(entries[parent], hole);
      hole = parent;
    }
    for (int child = 2 * hole + 1; child < size; child = 2 * hole + 1) {
      if (child + 1 < size && isBefore(entries[child + 1], entries[child])) {
        child++;
      }
      if (!isBefore(entries[child], entry)) {
        break;
      }
      put(entries[child], hole);
      hole = child;
    }
    put(entry, hole);
  }

  private void put(TimerEntry entry, int index) {
    entries[index] = entry;
    entry.index = index;
  }

  private static boolean isBefore(TimerEntry a, TimerEntry b) {
    return a.when - b.when < 0;
  }
}
