package dev.patience;

import org.checkerframework.checker.nullness.qual.Nullable;

/** An alarm as the timer sees it. It is its own heap node, so arming allocates nothing. */
abstract class TimerEntry implements Alarm {
  static final int CANCELLED = -1;
  static final int RUNG = -2;

  final long when;
  /** Where it was armed. */
  @Nullable AlarmHeap heap;
  /** Its place in the heap, or how it left. Guarded by the heap. */
  int index = CANCELLED;

  TimerEntry(long when) {
    this.when = when;
  }

  static TimerEntry of(long when, Runnable action) {
    return new TimerEntry(when) {
      @Override
      void ring() {
        action.run();
      }
    };
  }

  abstract void ring();

  /** Only an action of ours that cannot block may answer true. */
  boolean ringsOnTimerThread() {
    return false;
  }

  @Override
  public final boolean cancel() {
    AlarmHeap armedIn = heap;
    return armedIn == null || armedIn.cancel(this);
  }
}
