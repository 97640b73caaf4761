package dev.patience.http.jdk;

import dev.patience.Budgeted;
import dev.patience.Deadline;
import dev.patience.WorstCase;
import dev.patience.http.ClientPolicy;
import java.io.IOException;
import java.net.Authenticator;
import java.net.CookieHandler;
import java.net.ProxySelector;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.PushPromiseHandler;
import java.net.http.HttpTimeoutException;
import java.net.http.WebSocket;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * The JDK's {@link HttpClient}, made to obey the current {@link Deadline} from DNS to the body's
 * last byte, and to retry inside it what is safe to retry.
 *
 * <p>Running out of time closes the connection, and fails with {@link HttpTimeoutException}. The
 * body handler is applied only to the response that the caller gets.
 */
public final class DeadlineHttpClient extends HttpClient implements Budgeted {
  private final HttpClient client;
  private final Transport transport;
  private final JdkAdapter adapter;

  DeadlineHttpClient(HttpClient client, ClientPolicy policy, boolean cancelCloses) {
    this.client = client;
    this.adapter = new JdkAdapter(policy);
    this.transport = new Transport(client, cancelCloses);
  }

  /** Wraps a client with the default policy. One that is wrapped already is returned as it is. */
  public static DeadlineHttpClient wrap(HttpClient client) {
    return client instanceof DeadlineHttpClient
        ? (DeadlineHttpClient) client
        : wrap(client, ClientPolicy.defaults());
  }

  /** Wraps a client. If it is wrapped already, this policy takes the place of that one. */
  public static DeadlineHttpClient wrap(HttpClient client, ClientPolicy policy) {
    Objects.requireNonNull(client, "client");
    HttpClient bare =
        client instanceof DeadlineHttpClient ? ((DeadlineHttpClient) client).client : client;
    return new DeadlineHttpClient(bare, policy, Transport.CANCEL_CLOSES);
  }

  @Override
  public <T> HttpResponse<T> send(HttpRequest request, BodyHandler<T> handler)
      throws IOException, InterruptedException {
    return send(Deadline.none(), request, handler);
  }

  /** Sends under the earlier of this deadline and the current one. */
  public <T> HttpResponse<T> send(Deadline deadline, HttpRequest request, BodyHandler<T> handler)
      throws IOException, InterruptedException {
    return exchange(deadline, request, handler, null).send();
  }

  @Override
  public <T> CompletableFuture<HttpResponse<T>> sendAsync(
      HttpRequest request, BodyHandler<T> handler) {
    return sendAsync(Deadline.none(), request, handler);
  }

  /** Sends without blocking, under the earlier of this deadline and the current one. */
  public <T> CompletableFuture<HttpResponse<T>> sendAsync(
      Deadline deadline, HttpRequest request, BodyHandler<T> handler) {
    return exchange(deadline, request, handler, null).sendAsync();
  }

  @Override
  public <T> CompletableFuture<HttpResponse<T>> sendAsync(
      HttpRequest request, BodyHandler<T> handler, @Nullable PushPromiseHandler<T> pushes) {
    return exchange(Deadline.none(), request, handler, pushes).sendAsync();
  }

  private <T> Exchange<T> exchange(
      Deadline deadline,
      HttpRequest request,
      BodyHandler<T> handler,
      @Nullable PushPromiseHandler<T> pushes) {
    Objects.requireNonNull(handler, "handler");
    return new Exchange<>(transport, adapter.newCall(deadline, request), request, handler, pushes);
  }

  @Override
  public WorstCase worstCase() {
    return adapter.worstCase(
        Map.of("connectTimeout", connectTimeout().map(TimeUnit.MILLISECONDS::convert).orElse(0L)));
  }

  /** Returns the wrapped client's builder. Web sockets get no deadline. */
  @Override
  public WebSocket.Builder newWebSocketBuilder() {
    return client.newWebSocketBuilder();
  }

  @Override
  public Optional<CookieHandler> cookieHandler() {
    return client.cookieHandler();
  }

  @Override
  public Optional<Duration> connectTimeout() {
    return client.connectTimeout();
  }

  @Override
  public Redirect followRedirects() {
    return client.followRedirects();
  }

  @Override
  public Optional<ProxySelector> proxy() {
    return client.proxy();
  }

  @Override
  public SSLContext sslContext() {
    return client.sslContext();
  }

  @Override
  public SSLParameters sslParameters() {
    return client.sslParameters();
  }

  @Override
  public Optional<Authenticator> authenticator() {
    return client.authenticator();
  }

  @Override
  public Version version() {
    return client.version();
  }

  @Override
  public Optional<Executor> executor() {
    return client.executor();
  }
}
