package dev.patience.http.webclient;

import dev.patience.http.ClientCall;
import java.net.SocketTimeoutException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.springframework.web.reactive.function.BodyExtractors;
import org.springframework.web.reactive.function.client.ClientRequest;
import org.springframework.web.reactive.function.client.ClientResponse;
import org.springframework.web.reactive.function.client.ExchangeFunction;
import org.springframework.web.reactive.function.client.WebClientRequestException;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;

/** One subscription: its attempts, the response that it hands over, and its cancellation. */
final class Exchange {
  final ClientCall<ClientResponse> call;
  final ClientRequest request;
  final ExchangeFunction next;
  /** The longest request body that any attempt has declared. */
  final AtomicLong bodyLength = new AtomicLong();

  private volatile boolean cancelled;
  private volatile @Nullable BoundedBody delivered;

  Exchange(ClientCall<ClientResponse> call, ClientRequest request, ExchangeFunction next) {
    this.call = call;
    this.request = request;
    this.next = next;
  }

  Mono<ClientResponse> start() {
    return Mono.create(this::run).doOnCancel(this::cancel);
  }

  boolean isCancelled() {
    return cancelled;
  }

  /** Gives a timeout the type that WebClient's own failures have. */
  Throwable translate(Throwable failure) {
    return failure instanceof SocketTimeoutException
        ? new WebClientRequestException(failure, request.method(), request.url(), request.headers())
        : failure;
  }

  private void run(MonoSink<ClientResponse> sink) {
    CompletableFuture<ClientResponse> attempts =
        call.executeAsync(attempt -> new Sending(this, attempt, sink.contextView()).start());
    sink.onCancel(() -> attempts.cancel(true));
    Object unused =
        attempts.whenComplete(
            (response, failure) -> {
              if (failure == null) {
                deliver(response, sink);
              } else if (!cancelled) {
                sink.error(translate(failure));
              }
            });
  }

  private void deliver(ClientResponse response, MonoSink<ClientResponse> sink) {
    BoundedBody body = new BoundedBody(response.body(BodyExtractors.toDataBuffers()), this);
    delivered = body;
    if (cancelled) {
      body.abandon();
      return;
    }
    try {
      sink.success(response.mutate().body(unbounded -> body).build());
    } catch (RuntimeException failure) {
      // The future would swallow this, and leave the subscriber waiting.
      body.abandon();
      sink.error(failure);
    }
  }

  /** As in WebClient itself, a cancel that follows the response frees a body that nobody reads. */
  private void cancel() {
    cancelled = true;
    BoundedBody body = delivered;
    if (body != null) {
      body.abandon();
    }
  }
}
