package dev.patience.http.okhttp;

import dev.patience.Deadline;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import okhttp3.Call;
import okhttp3.EventListener;

/**
 * What was known as a call was made, carried to the dispatcher's thread. A listener factory is the
 * only hook that {@code enqueue} runs on the caller's.
 */
final class Origin {
  private static final Origin UNKNOWN = new Origin(Deadline.none(), true);
  private static final Map<Call, Origin> NOTED = Collections.synchronizedMap(new WeakHashMap<>());

  final Deadline deadline;
  final boolean mayHaveListener;

  private Origin(Deadline deadline, boolean mayHaveListener) {
    this.deadline = deadline;
    this.mayHaveListener = mayHaveListener;
  }

  static EventListener.Factory noting(EventListener.Factory listeners) {
    return listeners instanceof Noting ? listeners : new Noting(listeners);
  }

  /** Returns the call's origin, once. */
  static Origin take(Call call) {
    return Objects.requireNonNullElse(NOTED.remove(call), UNKNOWN);
  }

  private static final class Noting implements EventListener.Factory {
    private final EventListener.Factory listeners;

    Noting(EventListener.Factory listeners) {
      this.listeners = listeners;
    }

    @Override
    public EventListener create(Call call) {
      EventListener listener = listeners.create(call);
      NOTED.put(call, new Origin(Deadline.current(), listener != EventListener.NONE));
      return listener;
    }
  }
}
