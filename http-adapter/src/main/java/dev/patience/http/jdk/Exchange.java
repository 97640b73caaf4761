package dev.patience.http.jdk;

import dev.patience.Alarm;
import dev.patience.Deadline;
import dev.patience.DeadlineExceededException;
import dev.patience.GaveUp;
import dev.patience.http.ClientAttempt;
import dev.patience.http.ClientCall;
import dev.patience.http.HostLookups;
import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.PushPromiseHandler;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.checkerframework.checker.nullness.qual.Nullable;

/** One call: its attempts, the hops of each, and then the body of the response that stands. */
final class Exchange<T> {
  final Transport transport;
  final ClientCall<Hop<?>> call;
  final BodyHandler<T> handler;
  final @Nullable PushPromiseHandler<T> pushes;
  private final HttpRequest request;

  Exchange(
      Transport transport,
      ClientCall<Hop<?>> call,
      HttpRequest request,
      BodyHandler<T> handler,
      @Nullable PushPromiseHandler<T> pushes) {
    this.transport = transport;
    this.call = call;
    this.request = request;
    this.handler = handler;
    this.pushes = pushes;
  }

  HttpResponse<T> send() throws IOException, InterruptedException {
    Hop<T> last;
    try {
      last = own(call.<InterruptedException>execute(this::sendOnce));
    } catch (IOException failure) {
      boolean interrupted =
          GaveUp.find(failure).filter(why -> why.reason() == GaveUp.Reason.INTERRUPTED).isPresent();
      if (interrupted && Thread.interrupted()) {
        InterruptedException interrupt = new InterruptedException("Interrupted before a retry");
        interrupt.initCause(failure);
        throw interrupt;
      }
      throw failure;
    }
    try {
      return last.accept().get();
    } catch (InterruptedException interrupt) {
      last.cancel(interrupt);
      throw call.bodyFailure(interrupt);
    } catch (ExecutionException failed) {
      Throwable cause = failed.getCause();
      if (cause instanceof IllegalArgumentException || cause instanceof SecurityException) {
        throw (RuntimeException) cause;
      }
      throw cause instanceof IOException ? (IOException) cause : new IOException(cause);
    }
  }

  CompletableFuture<HttpResponse<T>> sendAsync() {
    CompletableFuture<Hop<?>> attempts =
        call.executeAsync(attempt -> sendOnceAsync(new Hop<>(this, attempt, request)));
    CompletableFuture<HttpResponse<T>> result = new CancellingFuture<>();
    Futures.onFailure(attempts, result::completeExceptionally);
    Object unused = attempts.thenAccept(last -> finishAsync(own(last), result));
    Futures.onFailure(result, failure -> attempts.cancel(true));
    return result;
  }

  private void finishAsync(Hop<T> last, CompletableFuture<HttpResponse<T>> result) {
    // The body's own alarm ends with its last byte, but the result still has to pass through the
    // user's subscriber and the common pool.
    Alarm late =
        call.bodyDeadline().onExpiry(() -> result.completeExceptionally(call.bodyTimeout()));
    Object unused =
        result.whenComplete(
            (response, failure) -> {
              late.cancel();
              if (failure != null) {
                last.cancel(failure);
              }
            });
    Futures.forward(last.accept(), result);
  }

  private Hop<T> sendOnce(ClientAttempt attempt) throws IOException, InterruptedException {
    Hop<T> hop = new Hop<>(this, attempt, request);
    while (true) {
      awaitName(hop);
      hop.send();
      Hop<T> next = hop.follow();
      if (next == null) {
        return hop;
      }
      hop = next;
    }
  }

  /** The client resolves on the caller's thread, so first get the name into the JVM's cache. */
  private void awaitName(Hop<T> hop) throws IOException, InterruptedException {
    Deadline deadline = hop.attempt.deadline();
    String name = transport.slowName(hop.request.uri(), deadline);
    if (name == null) {
      return;
    }
    try {
      HostLookups.resolve(name).get(deadline.remaining().toNanos(), TimeUnit.NANOSECONDS);
    } catch (TimeoutException late) {
      throw new DeadlineExceededException(deadline, null);
    } catch (RejectedExecutionException full) {
      throw new ConnectException("Too many host names are being resolved");
    } catch (ExecutionException unknown) {
      // The JVM caches that too, and the client reports it in its own way.
    }
  }

  private CompletableFuture<Hop<?>> sendOnceAsync(Hop<T> hop) {
    CompletableFuture<?> name = lookUp(hop);
    return (name == null ? hop.sendAsync() : name.thenCompose(resolved -> hop.sendAsync()))
        .thenCompose(
            answered -> {
              Hop<T> next = hop.follow();
              return next == null
                  ? CompletableFuture.<Hop<?>>completedFuture(hop)
                  : sendOnceAsync(next);
            });
  }

  /**
   * Spares the client's executor a thread for each call while a resolver hangs. Returns null to
   * send at once, as for a subclass, which may need the caller's thread.
   */
  private @Nullable CompletableFuture<?> lookUp(Hop<T> hop) {
    String name =
        transport.isSubclass ? null : transport.slowName(hop.request.uri(), hop.attempt.deadline());
    try {
      return name == null ? null : HostLookups.resolve(name).exceptionally(unknown -> List.of());
    } catch (RejectedExecutionException full) {
      return null;
    }
  }

  @SuppressWarnings("unchecked") // The call gives back only hops that this exchange made.
  private Hop<T> own(Hop<?> hop) {
    return (Hop<T>) hop;
  }
}
