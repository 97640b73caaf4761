package dev.patience.http.okhttp;

import dev.patience.Alarm;
import dev.patience.Deadline;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.Optional;
import okhttp3.Call;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Carries the user's cancel, or {@code callTimeout}, to where OkHttp does not: a clone, and the
 * wait before a retry. It polls, because only the listener hears of a cancel, and a later builder
 * may replace that. A first attempt that is no clone never starts it.
 */
final class CancelWatch {
  private static final Duration PERIOD = Duration.ofMillis(50);

  private final Call call;

  // Guarded by this.
  private @Nullable Alarm next;
  private @Nullable Call clone;
  private @Nullable Thread waiter;
  private boolean interrupted;

  CancelWatch(Call call) {
    this.call = call;
  }

  synchronized void forwardTo(Call clone) {
    this.clone = clone;
    if (call.isCanceled()) {
      clone.cancel();
    }
    start();
  }

  /** From now on, a cancel interrupts this thread. */
  synchronized void beginWait() {
    waiter = Thread.currentThread();
    start();
  }

  /** Returns whether a cancel has cut the present wait short. */
  synchronized boolean cutTheWait() {
    return interrupted;
  }

  /** Takes back our interrupt, if there was one. */
  synchronized void endWait() {
    waiter = null;
    if (interrupted) {
      interrupted = false;
      Thread.interrupted();
    }
    if (clone == null) {
      close();
    }
  }

  synchronized void close() {
    if (next != null) {
      next.close();
      next = null;
    }
  }

  private void start() {
    close();
    // Weakly, or the timer would keep OkHttp from noticing a response that was never closed.
    WeakReference<CancelWatch> self = new WeakReference<>(this);
    next =
        Deadline.after(PERIOD)
            .onExpiry(() -> Optional.ofNullable(self.get()).ifPresent(CancelWatch::poll));
  }

  private synchronized void poll() {
    if (next == null) {
      return;
    }
    if (!call.isCanceled()) {
      start();
      return;
    }
    if (clone != null) {
      clone.cancel();
    }
    if (waiter != null && !waiter.isInterrupted()) {
      interrupted = true;
      waiter.interrupt();
    }
  }
}
