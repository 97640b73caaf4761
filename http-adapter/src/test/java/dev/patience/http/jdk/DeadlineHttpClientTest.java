package dev.patience.http.jdk;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.patience.Deadline;
import dev.patience.Retrier;
import dev.patience.http.ClientPolicy;
import dev.patience.http.RawServer;
import java.io.IOException;
import java.net.Authenticator;
import java.net.CookieHandler;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpResponse.BodySubscribers;
import java.net.http.HttpResponse.PushPromiseHandler;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is particular to the JDK's client. */
@Execution(ExecutionMode.CONCURRENT)
class DeadlineHttpClientTest {
  private static final ClientPolicy QUICK =
      ClientPolicy.defaults().retrier(Retrier.builder("test").backoff(ofMillis(1), 1).build());

  private static HttpClient bare(HttpClient.Redirect redirects) {
    return HttpClient.newBuilder()
        .version(HttpClient.Version.HTTP_1_1)
        .followRedirects(redirects)
        .build();
  }

  private static HttpClient wrapped() {
    return DeadlineHttpClient.wrap(bare(HttpClient.Redirect.NEVER), QUICK);
  }

  private static HttpRequest.Builder to(RawServer server) {
    return HttpRequest.newBuilder(URI.create(server.url() + "/start"));
  }

  private static HttpResponse<String> send(
      boolean async, HttpClient client, HttpRequest request, BodyHandler<String> handler)
      throws Exception {
    try (Deadline.Scope scope = Deadline.after(ofSeconds(100)).attach()) {
      return async ? client.sendAsync(request, handler).get() : client.send(request, handler);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theHandlerSeesOnlyTheResponseThatStands(boolean async) throws Exception {
    try (RawServer server = RawServer.onRequest(r -> r.reply(503, "try " + r.number))) {
      AtomicInteger applied = new AtomicInteger();
      BodyHandler<String> handler =
          head -> {
            applied.incrementAndGet();
            return BodyHandlers.ofString().apply(head);
          };
      HttpClient twice = DeadlineHttpClient.wrap(wrapped(), QUICK);
      assertThat(send(async, twice, to(server).build(), handler).body()).isEqualTo("try 4");
      assertThat(applied).hasValue(1);
    }
  }

  @ParameterizedTest
  @CsvSource({"false, 200", "true, 200", "false, 503", "true, 503"})
  void aHandlerThatThrowsFailsTheCallAndFreesItsConnection(boolean async, int status)
      throws Exception {
    String head = RawServer.head(status, 9999, "Retry-After: 999");
    try (RawServer server = RawServer.onRequest(request -> request.peer.drip(head))) {
      BodyHandler<String> broken =
          info -> {
            throw new IllegalStateException("broken");
          };
      assertThatThrownBy(() -> send(async, wrapped(), to(server).build(), broken))
          .hasRootCauseMessage("broken");
      server.awaitAllClosed();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRedirectThatWeFollowTakesNoCredentialToAnotherOrigin(boolean async) throws Exception {
    try (RawServer other = RawServer.onRequest(request -> request.reply(200, "ok"));
        RawServer server =
            RawServer.onRequest(
                r -> r.reply(307, "moved", "Location: " + (r.number == 1 ? "/b" : other.url())))) {
      HttpClient asOn11 = new DeadlineHttpClient(bare(HttpClient.Redirect.NORMAL), QUICK, false);
      HttpRequest request =
          to(server)
              .headers("Authorization", "a", "Cookie", "b", "X-Api-Key", "c", "Accept", "d")
              .POST(BodyPublishers.ofString("hello"))
              .build();
      HttpResponse<String> response = send(async, asOn11, request, BodyHandlers.ofString());

      assertThat(response.body()).isEqualTo("ok");
      assertThat(response.previousResponse().flatMap(HttpResponse::previousResponse)).isPresent();
      assertThat(server.requests().get(1).header("Authorization")).isEqualTo("a");
      RawServer.Request arrived = other.requests().get(0);
      assertThat(Stream.of("Authorization", "Cookie", "X-Api-Key", "Accept").map(arrived::header))
          .containsExactly(null, null, null, "d");
      assertThat(arrived.bodyLength).isEqualTo(5);
    }
  }

  @ParameterizedTest
  @CsvSource({"303, GET,", "307, POST, text/plain"})
  void aRedirectThatWeFollowDropsTheBodysHeadersWithTheBody(int status, String method, String type)
      throws Exception {
    try (RawServer server =
        RawServer.onRequest(r -> r.reply(r.number == 1 ? status : 200, "", "Location: /b"))) {
      HttpClient asOn11 = new DeadlineHttpClient(bare(HttpClient.Redirect.NORMAL), QUICK, false);
      HttpRequest post =
          to(server)
              .header("Content-Type", "text/plain")
              .POST(BodyPublishers.ofString("hello"))
              .build();
      send(false, asOn11, post, BodyHandlers.ofString());

      assertThat(server.requests().get(1).method).isEqualTo(method);
      assertThat(server.requests().get(1).header("Content-Type")).isEqualTo(type);
    }
  }

  @ParameterizedTest
  @CsvSource({"?page=2, /a/list?page=2#top", "b, /a/b#top", "/b#end, /b#end"})
  void aRedirectThatWeFollowKeepsThePathAndFragmentThatItsLocationOmits(
      String location, String expected) throws Exception {
    try (RawServer server =
        RawServer.onRequest(r -> r.reply(r.number == 1 ? 302 : 200, "", "Location: " + location))) {
      HttpClient asOn11 = new DeadlineHttpClient(bare(HttpClient.Redirect.NORMAL), QUICK, false);
      URI list = URI.create(server.url());
      HttpRequest get = HttpRequest.newBuilder(list.resolve("/a/list?page=1#top")).build();

      assertThat(send(false, asOn11, get, BodyHandlers.ofString()).uri())
          .isEqualTo(list.resolve(expected));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aUsersSubclassIsCalledOnTheCallersThread(boolean async) throws Exception {
    try (RawServer server =
        RawServer.onRequest(r -> r.reply(r.number == 1 ? 302 : 200, "ok", "Location: /b"))) {
      Tracing tracing = new Tracing(bare(HttpClient.Redirect.NORMAL));
      HttpClient asOn11 = new DeadlineHttpClient(tracing, QUICK, false);
      assertThat(send(async, asOn11, to(server).build(), BodyHandlers.ofString()).statusCode())
          .isEqualTo(200);
      assertThat(tracing.calls).containsExactly(List.of(async, Thread.currentThread()));
    }
  }

  @Test
  void theFutureCompletesOnTimeThoughTheResultIsStuckAfterTheLastByte() throws Exception {
    CountDownLatch callerLeft = new CountDownLatch(1);
    UnaryOperator<String> stuck =
        body -> {
          await().forever().until(() -> callerLeft.getCount() == 0);
          return body;
        };
    BodyHandler<String> handler =
        h -> BodySubscribers.mapping(BodyHandlers.ofString().apply(h), stuck);
    try (RawServer server = RawServer.onRequest(request -> request.reply(200, "ok"));
        Deadline.Scope scope = Deadline.after(ofSeconds(2)).attach()) {
      assertThatThrownBy(wrapped().sendAsync(to(server).build(), handler)::get)
          .hasCauseInstanceOf(HttpTimeoutException.class);
    } finally {
      callerLeft.countDown();
    }
  }

  @Test
  void cancellingADerivedFutureClosesTheConnection() throws Exception {
    try (RawServer server = RawServer.onRequest(r -> r.peer.drip(RawServer.head(200, 9999)))) {
      CompletableFuture<String> body =
          wrapped().sendAsync(to(server).build(), BodyHandlers.ofString()).thenApply(r -> r.body());
      await().until(() -> server.requests().size() == 1);
      body.cancel(true);
      server.awaitAllClosed();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"headers", "body", "wait"})
  void anInterruptEndsTheCallInAnyPhase(String phase) throws Exception {
    String start =
        Map.of(
                "headers", "",
                "body", RawServer.head(200, 9),
                "wait", RawServer.head(503, 0, "Retry-After: 29"))
            .get(phase);
    Thread caller = Thread.currentThread();
    try (RawServer server =
        RawServer.onRequest(
            request -> {
              request.peer.write(start);
              Thread.sleep(300);
              caller.interrupt();
            })) {
      assertThatThrownBy(() -> wrapped().send(to(server).build(), BodyHandlers.ofString()))
          .isInstanceOf(InterruptedException.class);
      assertThat(Thread.interrupted()).isFalse();
      assertThat(server.requests()).hasSize(1);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void deadlinesThatRaceTheAnswerLeaveNoInterruptAndHarmNoLaterCall(boolean async)
      throws Exception {
    try (RawServer server = RawServer.onRequest(request -> request.reply(200, "ok"))) {
      HttpClient client = wrapped();
      HttpRequest post = to(server).POST(BodyPublishers.noBody()).build();
      long roundTrip = 0;
      for (int i = 0; i < 200; i++) {
        try (Deadline.Scope scope =
            Deadline.after(Duration.ofNanos(roundTrip * i / 100)).attach()) {
          assertThat(send(async, client, post, BodyHandlers.ofString()).body()).isEqualTo("ok");
        } catch (HttpTimeoutException | ExecutionException late) {
          assertThat(async ? late.getCause() : late).isInstanceOf(HttpTimeoutException.class);
        }
        assertThat(Thread.interrupted()).isFalse();
        long start = System.nanoTime();
        assertThat(send(async, client, post, BodyHandlers.ofString()).body()).isEqualTo("ok");
        roundTrip = System.nanoTime() - start;
      }
    }
  }

  /** A user's decorator, which notes how it is called. */
  private static final class Tracing extends HttpClient {
    final List<List<Object>> calls = new CopyOnWriteArrayList<>();
    private final HttpClient client;

    Tracing(HttpClient client) {
      this.client = client;
    }

    @Override
    public <T> HttpResponse<T> send(HttpRequest request, BodyHandler<T> handler)
        throws IOException, InterruptedException {
      calls.add(List.of(false, Thread.currentThread()));
      return client.send(request, handler);
    }

    @Override
    public <T> CompletableFuture<HttpResponse<T>> sendAsync(HttpRequest r, BodyHandler<T> handler) {
      return sendAsync(r, handler, null);
    }

    @Override
    public <T> CompletableFuture<HttpResponse<T>> sendAsync(
        HttpRequest request, BodyHandler<T> handler, PushPromiseHandler<T> pushes) {
      calls.add(List.of(true, Thread.currentThread()));
      return client.sendAsync(request, handler, pushes);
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

  @Test
  void aRequestResentWithNoDeadlineCarriesNoOldHeader() throws Exception {
    try (RawServer server = RawServer.onRequest(r -> r.reply(200, "ok"))) {
      HttpClient client = wrapped();
      HttpRequest sent = send(false, client, to(server).build(), BodyHandlers.ofString()).request();
      client.send(sent, BodyHandlers.ofString());
      assertThat(server.requests().get(0).header("Request-Timeout-Ms")).isNotNull();
      assertThat(server.requests().get(1).header("Request-Timeout-Ms")).isNull();
    }
  }
}
