package dev.patience;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Tells several listeners, each guarded, so that one that throws harms nothing. */
final class Listeners implements Listener {
  /** The only instance without listeners, so that a hot path can skip its events by identity. */
  static final Listener NONE = new Listeners(List.of());

  private final List<Listener> all;

  private Listeners(List<Listener> all) {
    this.all = all;
  }

  static Listener of(Listener... listeners) {
    List<Listener> all = new ArrayList<>();
    for (Listener given : List.of(listeners)) {
      List<Listener> parts = given instanceof Listeners ? ((Listeners) given).all : List.of(given);
      // One listener may be set on a DataSource and on its retrier too.
      parts.stream().filter(part -> !all.contains(part)).forEach(all::add);
    }
    return all.isEmpty() ? NONE : new Listeners(all);
  }

  @Override
  public void attemptEnded(String name, int attempt, Outcome outcome, Duration took) {
    tell(listener -> listener.attemptEnded(name, attempt, outcome, took));
  }

  @Override
  public void retrying(String name, int nextAttempt, Duration wait) {
    tell(listener -> listener.retrying(name, nextAttempt, wait));
  }

  @Override
  public void succeeded(String name, Duration took, Deadline deadline) {
    tell(listener -> listener.succeeded(name, took, deadline));
  }

  @Override
  public void gaveUp(String name, GaveUp why, Duration took, Deadline deadline) {
    tell(listener -> listener.gaveUp(name, why, took, deadline));
  }

  @Override
  public void lateResult(String name) {
    tell(listener -> listener.lateResult(name));
  }

  @Override
  public void cancelled(String name, Work work) {
    tell(listener -> listener.cancelled(name, work));
  }

  @Override
  public void connected(String name, Duration took, boolean first) {
    tell(listener -> listener.connected(name, took, first));
  }

  @Override
  public void healthChanged(String name, boolean up) {
    tell(listener -> listener.healthChanged(name, up));
  }

  @Override
  public void wouldHaveCut(String name, Duration overrun) {
    tell(listener -> listener.wouldHaveCut(name, overrun));
  }

  private void tell(Consumer<Listener> event) {
    for (Listener listener : all) {
      Guarded.run(() -> event.accept(listener));
    }
  }
}
