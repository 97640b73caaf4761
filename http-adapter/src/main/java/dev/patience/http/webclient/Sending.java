package dev.patience.http.webclient;

import dev.patience.http.ClientAttempt;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.client.reactive.ClientHttpRequest;
import org.springframework.web.reactive.function.client.ClientRequest;
import org.springframework.web.reactive.function.client.ClientResponse;
import org.springframework.web.reactive.function.client.ExchangeFunctions;
import org.springframework.web.reactive.function.client.WebClientRequestException;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/** One attempt: a subscription to the rest of the filters, up to the response's headers. */
final class Sending extends BaseSubscriber<ClientResponse> {
  private static final String LAST_STEP = ExchangeFunctions.class.getName() + "$";

  private final CompletableFuture<ClientResponse> result = new CompletableFuture<>();
  private final Exchange exchange;
  private final ClientAttempt attempt;
  private final Context context;
  private final ClientRequest request;
  private volatile @Nullable ClientHttpRequest connected;
  private volatile @Nullable ClientHttpRequest watched;
  private volatile boolean aborted;

  Sending(Exchange exchange, ClientAttempt attempt, ContextView callers) {
    this.exchange = exchange;
    this.attempt = attempt;
    // A call that a later filter makes, say for a token, belongs to this attempt.
    this.context = DeadlineWebClient.under(attempt.deadline()).apply(Context.of(callers));
    // A later filter may drop either hook: one that replaces the body, or a load balancer's copy.
    this.request =
        ClientRequest.from(exchange.request)
            .attribute(WebClientAdapter.IS_ATTEMPT, true)
            .httpRequest(this::leave)
            .body(
                (outgoing, codecs) -> {
                  watched = outgoing;
                  leave(outgoing);
                  return exchange
                      .request
                      .body()
                      .insert(new WatchedRequest(outgoing, exchange, () -> aborted), codecs);
                })
            .build();
  }

  CompletableFuture<ClientResponse> start() {
    // Only WebClient's own last step is sure to send this very request, with its hooks.
    attempt.mayLeaveUnseen(!exchange.next.getClass().getName().startsWith(LAST_STEP));
    attempt.onTimeout(this::abort);
    send().subscribe(this);
    return result;
  }

  /** Not with {@code retryWhen}, which builds a second chain for each healthy call. */
  private Mono<ClientResponse> send() {
    return Mono.defer(() -> exchange.next.exchange(request))
        .onErrorResume(failure -> resendsAtOnce(failure) ? send() : Mono.error(failure));
  }

  @Override
  public Context currentContext() {
    return context;
  }

  @Override
  protected void hookOnNext(ClientResponse response) {
    result.complete(response);
  }

  @Override
  protected void hookOnComplete() {
    if (!result.isDone()) {
      result.completeExceptionally(new IllegalStateException("A filter gave no response"));
    }
  }

  @Override
  protected void hookOnError(Throwable failure) {
    IOException underlying = underlying(failure);
    if (underlying != null) {
      attempt.failsBecauseOf(underlying);
    }
    if (isOfThisRequest(failure)) {
      attempt.mayLeaveUnseen(false);
    } else if (mayHaveUsedItsBodyUnseen(failure)) {
      exchange.call.forbidResending();
    }
    result.completeExceptionally(failure);
  }

  /** Runs once there is a connection, before anything is written: again for each redirect. */
  @SuppressWarnings("ReferenceEquality")
  private void leave(ClientHttpRequest outgoing) {
    if (outgoing == connected) {
      return;
    }
    connected = outgoing;
    if (isDisposed() || exchange.isCancelled() || !attempt.tryLeave()) {
      throw new CancellationException("The caller has left");
    }
    Object transport = outgoing.getNativeRequest();
    boolean onNetty = isNettys(transport);
    if (onNetty && ReactorNetty.reusesConnection(transport)) {
      attempt.mayReuse(0, () -> true);
    }
    String host =
        onNetty ? ReactorNetty.hostOf(transport) : WebClientAdapter.hostOf(outgoing.getURI());
    outgoing.beforeCommit(
        () -> {
          HttpHeaders headers = outgoing.getHeaders();
          attempt.stamp(host, headers::set, headers::remove);
          if (outgoing != watched) {
            exchange.call.forbidResending();
          }
          return Mono.empty();
        });
  }

  /** If the headers have just arrived, Spring answers a cancel by reading the whole body. */
  private void abort() {
    aborted = true;
    cancel();
    ClientHttpRequest outgoing = connected;
    if (outgoing != null && isNettys(outgoing.getNativeRequest())) {
      ReactorNetty.disconnect(outgoing.getNativeRequest());
    }
  }

  private static boolean isNettys(Object transport) {
    return transport.getClass().getName().startsWith("reactor.netty.");
  }

  private boolean resendsAtOnce(Throwable failure) {
    IOException underlying = underlying(failure);
    return underlying != null && exchange.call.resendsAtOnce(attempt, underlying);
  }

  @SuppressWarnings("ReferenceEquality")
  private boolean isOfThisRequest(Throwable failure) {
    return failure instanceof WebClientRequestException
        && ((WebClientRequestException) failure).getHeaders() == request.headers();
  }

  /** A later filter that built a request of its own may have dropped both hooks. */
  private boolean mayHaveUsedItsBodyUnseen(Throwable failure) {
    Throwable cause = failure.getCause();
    return connected == null
        && failure instanceof WebClientRequestException
        && !(cause instanceof ConnectException || cause instanceof UnknownHostException);
  }

  /** Returns the I/O failure that WebClient reports, or null if the network is not to blame. */
  private static @Nullable IOException underlying(Throwable failure) {
    Throwable cause = failure.getCause();
    if (!(failure instanceof WebClientRequestException) || cause == null) {
      return null;
    }
    if (cause instanceof IOException) {
      return (IOException) cause;
    }
    // Netty's own are unchecked. They go by name, since another connector may be all there is.
    String type = cause.getClass().getName();
    if (cause instanceof TimeoutException || type.startsWith("io.netty.handler.timeout.")) {
      return new SocketTimeoutException();
    }
    return type.equals("reactor.netty.channel.AbortedException")
            || cause.getCause() instanceof IOException
        ? new IOException(cause)
        : null;
  }
}
