package dev.patience.http.jdk;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;

/** Joins futures together. */
final class Futures {
  private Futures() {}

  static <T> void forward(CompletableFuture<T> from, CompletableFuture<T> to) {
    Object unused =
        from.handle(
            (result, failure) ->
                failure == null ? to.complete(result) : to.completeExceptionally(unwrap(failure)));
  }

  static void onFailure(CompletableFuture<?> future, Consumer<Throwable> action) {
    Object unused =
        future.whenComplete(
            (result, failure) -> {
              if (failure != null) {
                action.accept(unwrap(failure));
              }
            });
  }

  static Throwable unwrap(Throwable failure) {
    Throwable cause = failure.getCause();
    return failure instanceof CompletionException && cause != null ? cause : failure;
  }
}
