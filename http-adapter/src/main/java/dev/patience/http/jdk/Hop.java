package dev.patience.http.jdk;

import dev.patience.DeadlineExceededException;
import dev.patience.http.ClientAttempt;
import java.io.IOException;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.ResponseInfo;
import java.net.http.HttpTimeoutException;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * One request on the wire, and its response.
 *
 * <p>The client wants a body subscriber as soon as the headers arrive, but the user's handler must
 * see only the response that stands. So the body of one that may be retried or redirected is
 * <em>held</em>: the client returns without it, and it is accepted or released later.
 */
final class Hop<T> implements BodyHandler<T> {
  final ClientAttempt attempt;
  final HttpRequest request;
  private final Exchange<T> exchange;
  private final int redirects;
  private final @Nullable HttpResponse<T> previous;
  /** Completes when the response can be judged. */
  private final CompletableFuture<Void> answered = new CompletableFuture<>();
  /** What the client gave, which has no body if that was held. */
  private final CompletableFuture<HttpResponse<T>> response = new CompletableFuture<>();

  private volatile @Nullable ResponseInfo head;
  private volatile @Nullable BoundedBody<T> body;
  private volatile @Nullable HttpRequest redirect;
  private volatile @Nullable CompletableFuture<?> inFlight;

  // Guarded by this.
  private @Nullable Thread waiter;
  private boolean interruptedByUs;
  private boolean aborted;
  private boolean accepted;

  Hop(Exchange<T> exchange, ClientAttempt attempt, HttpRequest request) {
    this(exchange, attempt, request, 0, null);
  }

  private Hop(
      Exchange<T> exchange,
      ClientAttempt attempt,
      HttpRequest request,
      int redirects,
      @Nullable HttpResponse<T> previous) {
    this.exchange = exchange;
    this.attempt = attempt;
    this.request = request;
    this.redirects = redirects;
    this.previous = previous;
  }

  /** Sends on this thread. A failure after the headers is kept for {@link #accept}. */
  void send() throws IOException, InterruptedException {
    HttpRequest outgoing = outgoing();
    synchronized (this) {
      waiter = Thread.currentThread();
    }
    try {
      attempt.onTimeout(this::abort);
      response.complete(exchange.transport.client.send(outgoing, this));
    } catch (IOException | InterruptedException | RuntimeException failure) {
      if (stopWaiting()) {
        throw new DeadlineExceededException(attempt.deadline(), null);
      }
      if (failure instanceof InterruptedException || !isAccepted()) {
        cancel(failure);
        throw failure;
      }
      failed(failure);
    } finally {
      stopWaiting();
    }
  }

  /** Returns a future that completes when the response can be judged. */
  CompletableFuture<Void> sendAsync() {
    CompletableFuture<HttpResponse<T>> sent =
        exchange.pushes == null
            ? exchange.transport.client.sendAsync(outgoing(), this)
            : exchange.transport.client.sendAsync(outgoing(), this, exchange.pushes);
    inFlight = sent;
    attempt.onTimeout(this::abort);
    Object unused =
        sent.whenComplete(
            (result, failure) -> {
              if (failure == null) {
                response.complete(result);
                answered.complete(null);
              } else {
                answered.completeExceptionally(failure);
                failed(Futures.unwrap(failure));
              }
            });
    return answered;
  }

  /** The headers have arrived. A subclass that resends by itself calls this more than once. */
  @Override
  public BodySubscriber<T> apply(ResponseInfo info) {
    if (exchange.transport.addsTimer && attempt.deadline().isExpired()) {
      abort(); // The client's timer may be closing this connection, so it must not be pooled.
    }
    HttpRequest next = Redirects.next(exchange.transport.redirects, request, info, redirects);
    boolean mayNotStand = next != null || exchange.call.mayRetry(info.statusCode());
    BoundedBody<T> arrived;
    BoundedBody<T> superseded;
    boolean deliver;
    synchronized (this) {
      arrived = new BoundedBody<>(mayNotStand && !accepted && !aborted);
      if (aborted) {
        arrived.cut(new CancellationException("The caller has left"));
        return arrived;
      }
      superseded = accepted ? null : body;
      head = info;
      body = arrived;
      redirect = next;
      // A blocking call cannot be judged before the client returns, which needs the body.
      accepted |= waiter != null && !mayNotStand;
      deliver = accepted;
    }
    if (superseded != null) {
      superseded.discard();
    }
    if (deliver) {
      attempt.answered();
      deliver(arrived, info);
    } else if (!mayNotStand) {
      answered.complete(null);
    }
    return arrived;
  }

  int status() {
    // A subclass may answer by itself, without applying the handler.
    ResponseInfo info = head;
    return info != null ? info.statusCode() : response.join().statusCode();
  }

  HttpHeaders headers() {
    ResponseInfo info = head;
    return info != null ? info.headers() : response.join().headers();
  }

  /** If this is a redirect for us to follow, releases it and returns the next hop. */
  @Nullable Hop<T> follow() {
    HttpRequest next = redirect;
    if (next == null) {
      return null;
    }
    release();
    HttpResponse<T> passed = new AssembledResponse<>(response.join(), null, previous);
    return new Hop<>(exchange, attempt, next, redirects + 1, passed);
  }

  /** This response stands: hands its body to the user's handler. */
  CompletableFuture<HttpResponse<T>> accept() {
    boolean delivered;
    synchronized (this) {
      delivered = accepted;
      accepted = true;
    }
    BoundedBody<T> arrived = body;
    if (arrived != null && !delivered) {
      deliver(arrived, Objects.requireNonNull(head));
    }
    if (arrived == null || !arrived.held) {
      return previous == null
          ? response
          : response.thenApply(last -> new AssembledResponse<>(last, last.body(), previous));
    }
    CompletableFuture<T> content = arrived.content();
    Futures.onFailure(content, exchange.call::bodyFailure);
    return response.thenCombine(
        content, (last, all) -> new AssembledResponse<>(last, all, previous));
  }

  void release() {
    BoundedBody<T> arrived = body;
    if (arrived != null) {
      arrived.discard();
    }
  }

  /** The caller has left: closes the connection in any phase. */
  void cancel(Throwable why) {
    abort();
    BoundedBody<T> arrived = body;
    if (arrived != null) {
      arrived.cut(why);
    }
  }

  private HttpRequest outgoing() {
    attempt.deadline().check();
    return OutgoingRequest.forAttempt(request, attempt, exchange);
  }

  private void deliver(BoundedBody<T> arrived, ResponseInfo info) {
    try {
      arrived.deliverTo(
          exchange.handler.apply(info), exchange.call.bodyDeadline(), () -> timeOut(arrived));
    } catch (RuntimeException | Error broken) {
      arrived.cut(broken);
    }
  }

  private void timeOut(BoundedBody<T> arrived) {
    IOException timeout = exchange.call.bodyTimeout();
    if (arrived.claim(timeout)) {
      arrived.closeConnection();
      // Not through the client, which may lose the cause, and waits for the common pool.
      failed(timeout);
    }
  }

  private void failed(Throwable failure) {
    BoundedBody<T> arrived = body;
    Throwable cut = arrived == null ? null : arrived.cutBy();
    Throwable told = cut instanceof HttpTimeoutException ? cut : failure;
    response.completeExceptionally(arrived == null ? told : exchange.call.bodyFailure(told));
  }

  /** Stops waiting for the headers. After them, the attempt's time no longer matters. */
  private void abort() {
    synchronized (this) {
      if (head != null || aborted) {
        return;
      }
      aborted = true;
      if (waiter != null && !waiter.isInterrupted()) {
        interruptedByUs = true;
        waiter.interrupt();
      }
    }
    CompletableFuture<?> sent = inFlight;
    if (sent != null) {
      sent.cancel(true);
    }
  }

  /** Takes back our interrupt. Returns whether there was one. */
  private synchronized boolean stopWaiting() {
    if (waiter != null && interruptedByUs) {
      Thread.interrupted();
    }
    waiter = null;
    return interruptedByUs;
  }

  private synchronized boolean isAccepted() {
    return accepted;
  }
}
