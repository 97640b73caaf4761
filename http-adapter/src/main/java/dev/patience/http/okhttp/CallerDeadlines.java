package dev.patience.http.okhttp;

import dev.patience.Deadline;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import okhttp3.Call;
import okhttp3.EventListener;

/**
 * Carries a deadline to the dispatcher's thread. A listener factory is the only hook that {@code
 * enqueue} runs on the caller's.
 */
final class CallerDeadlines implements EventListener.Factory {
  private static final Map<Call, Deadline> NOTED = Collections.synchronizedMap(new WeakHashMap<>());

  private final EventListener.Factory listeners;

  private CallerDeadlines(EventListener.Factory listeners) {
    this.listeners = listeners;
  }

  static EventListener.Factory around(EventListener.Factory listeners) {
    return listeners instanceof CallerDeadlines ? listeners : new CallerDeadlines(listeners);
  }

  /** Returns the deadline under which the call was made, once. */
  static Deadline take(Call call) {
    return Objects.requireNonNullElse(NOTED.remove(call), Deadline.none());
  }

  @Override
  public EventListener create(Call call) {
    NOTED.put(call, Deadline.current());
    return listeners.create(call);
  }
}
