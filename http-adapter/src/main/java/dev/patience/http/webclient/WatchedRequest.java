package dev.patience.http.webclient;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.reactivestreams.Publisher;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.client.reactive.ClientHttpRequest;
import org.springframework.http.client.reactive.ClientHttpRequestDecorator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Watches a request's body, since a publisher does not say whether it can be replayed. One of
 * unknown length is not. One that comes up short is failed, so that no server takes part of a body
 * for the whole.
 */
final class WatchedRequest extends ClientHttpRequestDecorator {
  private final Exchange exchange;
  private final BooleanSupplier aborted;

  WatchedRequest(ClientHttpRequest request, Exchange exchange, BooleanSupplier aborted) {
    super(request);
    this.exchange = exchange;
    this.aborted = aborted;
  }

  @Override
  public Mono<Void> writeWith(Publisher<? extends DataBuffer> body) {
    long length = getHeaders().getContentLength();
    if (length < 0) {
      exchange.call.forbidResending();
      return super.writeWith(body instanceof Mono ? body : stoppable(body));
    }
    long missing = exchange.bodyLength.getAndAccumulate(length, Math::max) - length;
    if (missing > 0) {
      BoundedBody.discard(Flux.from(body));
      return cameUpShort(missing);
    }
    // The connector writes a Mono together with the headers.
    return super.writeWith(body instanceof Mono ? body : stoppable(counted(body, length)));
  }

  @Override
  public Mono<Void> writeAndFlushWith(Publisher<? extends Publisher<? extends DataBuffer>> body) {
    exchange.call.forbidResending();
    return super.writeAndFlushWith(Flux.from(body).map(this::stoppable));
  }

  /** A Mono that gives its value only once ends here when it is replayed. */
  @Override
  public Mono<Void> setComplete() {
    long missing = exchange.bodyLength.get();
    return missing > 0 ? cameUpShort(missing) : super.setComplete();
  }

  /** While a server keeps up, writing holds the event loop, and a close never gets its turn. */
  private Flux<DataBuffer> stoppable(Publisher<? extends DataBuffer> body) {
    return Flux.from(body)
        .handle(
            (buffer, sink) -> {
              if (aborted.getAsBoolean() || exchange.call.bodyDeadline().isExpired()) {
                DataBufferUtils.release(buffer);
                sink.error(new IOException("The caller has left"));
              } else {
                sink.next(buffer);
              }
            });
  }

  private Flux<DataBuffer> counted(Publisher<? extends DataBuffer> body, long length) {
    AtomicLong missing = new AtomicLong(length);
    return Flux.<DataBuffer>from(body)
        .doOnNext(buffer -> missing.addAndGet(-buffer.readableByteCount()))
        .doOnError(failure -> exchange.call.forbidResending())
        .concatWith(
            Mono.defer(() -> missing.get() > 0 ? cameUpShort(missing.get()) : Mono.empty()));
  }

  private <T> Mono<T> cameUpShort(long missing) {
    exchange.call.forbidResending();
    return Mono.error(new IOException("The request's body came up " + missing + " bytes short"));
  }
}
