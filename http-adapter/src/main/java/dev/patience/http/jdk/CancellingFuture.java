package dev.patience.http.jdk;

import java.util.concurrent.CompletableFuture;

/** Lets a future that derives from a call's future cancel that call, as Java 16's client does. */
final class CancellingFuture<T> extends CompletableFuture<T> {
  private final CompletableFuture<?> call;

  CancellingFuture() {
    this.call = this;
  }

  private CancellingFuture(CompletableFuture<?> call) {
    this.call = call;
  }

  @Override
  public <U> CompletableFuture<U> newIncompleteFuture() {
    return new CancellingFuture<>(call);
  }

  @Override
  public boolean cancel(boolean mayInterrupt) {
    boolean cancelled = super.cancel(mayInterrupt);
    if (mayInterrupt && !call.isDone()) {
      call.cancel(true);
    }
    return cancelled;
  }
}
