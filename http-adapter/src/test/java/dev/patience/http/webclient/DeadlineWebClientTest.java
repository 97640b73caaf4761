package dev.patience.http.webclient;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.patience.Deadline;
import dev.patience.DeadlineExceededException;
import dev.patience.GaveUp;
import dev.patience.OutcomeUnknown;
import dev.patience.Retrier;
import dev.patience.http.ClientPolicy;
import dev.patience.http.RawServer;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.resolver.dns.DnsAddressResolverGroup;
import io.netty.resolver.dns.SingletonDnsServerAddressStreamProvider;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.web.reactive.function.BodyInserters;
import org.springframework.web.reactive.function.client.ClientRequest;
import org.springframework.web.reactive.function.client.ExchangeFilterFunction;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.client.WebClientRequestException;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;
import reactor.netty.transport.ProxyProvider;

/** What the client contract cannot say: subscriptions, contexts, other filters and buffers. */
class DeadlineWebClientTest {
  private static final String HEADER = "Request-Timeout-Ms";
  private static final Duration SHORT = ofMillis(1500);

  private final List<RawServer> servers = new ArrayList<>();
  private final UnpooledByteBufAllocator buffers = new UnpooledByteBufAllocator(true);
  private HttpClient netty = WebClientDriver.netty().option(ChannelOption.ALLOCATOR, buffers);
  private ClientPolicy policy =
      ClientPolicy.defaults().retrier(Retrier.builder("test").backoff(ofMillis(10), 1).build());

  @AfterEach
  void leavesNoBufferBehind() throws IOException {
    for (RawServer server : servers) {
      server.close();
    }
    await()
        .until(
            () -> buffers.metric().usedDirectMemory() + buffers.metric().usedHeapMemory(),
            used -> used == 0);
  }

  @Test
  void eachSubscriptionIsACallUnderTheSubscribersDeadline() throws Exception {
    RawServer server = serve(request -> request.reply(200, "ok"));
    Mono<String> call;
    try (Deadline.Scope scope = Deadline.after(Duration.ZERO).attach()) {
      call = get(client(), server.url());
    }
    assertThat(call.block()).isEqualTo("ok");
    try (Deadline.Scope scope = Deadline.after(ofSeconds(50)).attach()) {
      assertThat(call.block()).isEqualTo("ok");
    }
    assertThat(server.requests().get(0).header(HEADER)).isNull();
    assertThat(Long.parseLong(server.requests().get(1).header(HEADER))).isBetween(1L, 50_000L);
  }

  @Test
  void theContextBoundsEveryCallOfAChainAndOnlyShortens() throws Exception {
    RawServer server = serve(request -> request.reply(200, "ok"));
    WebClient client = client();
    get(client, server.url())
        .flatMap(first -> get(client, server.url()))
        .contextWrite(DeadlineWebClient.under(Deadline.after(ofSeconds(500))))
        .contextWrite(DeadlineWebClient.under(Deadline.after(ofSeconds(50))))
        .block();
    assertThat(server.requests())
        .hasSize(2)
        .allMatch(seen -> Long.parseLong(seen.header(HEADER)) <= 50_000);
  }

  @Test
  void anAttributeThatIsNoDeadlineIsRefused() throws Exception {
    RawServer server = serve(request -> request.reply(200, "ok"));
    var spec = client().get().uri(server.url()).attribute(DeadlineWebClient.ATTRIBUTE, SHORT);
    assertThatThrownBy(() -> spec.retrieve().toBodilessEntity().block())
        .hasMessageContaining("must hold a Deadline, not a java.time.Duration");
  }

  @Test
  void aSecondFilterDoesNotMultiplyRetries() throws Exception {
    RawServer server = serve(request -> request.reply(503, "busy".repeat(100)));
    assertThatThrownBy(get(client(DeadlineWebClient.filter(policy)), server.url())::block)
        .isInstanceOf(WebClientResponseException.ServiceUnavailable.class);
    assertThat(server.requests()).hasSize(4);
  }

  @Test
  void aFailureKeepsWebClientsTypeAndSaysWhy() throws Exception {
    RawServer server = serve(RawServer.Request::drop);
    assertThatThrownBy(get(client(), server.url())::block)
        .isInstanceOf(WebClientRequestException.class)
        .matches(failure -> GaveUp.find(failure).orElseThrow().attempts() == 4);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void cancellingClosesTheConnection(boolean inBody) throws Exception {
    RawServer server =
        serve(
            request ->
                request.peer.drip(inBody ? RawServer.head(200, 9999) : "HTTP/1.1 200 OK\r\nA: "));
    Disposable call = get(client(), server.url()).subscribe();
    await().until(() -> server.requests().size() == 1);
    call.dispose();
    server.awaitAllClosed();
    assertThat(server.requests()).hasSize(1);
  }

  @Test
  void cancellingAsTheHeadersArriveClosesTheConnection() throws Exception {
    RawServer server = serve(request -> request.peer.drip(RawServer.head(200, 9999)));
    CompletableFuture<Void> arrived = new CompletableFuture<>();
    ExchangeFilterFunction holdsTheResponse =
        (request, next) ->
            next.exchange(request)
                .doOnNext(response -> arrived.complete(null))
                .flatMap(response -> Mono.never());
    Disposable call =
        get(client().mutate().filter(holdsTheResponse).build(), server.url()).subscribe();
    arrived.get();
    call.dispose();
    server.awaitAllClosed();
  }

  @Test
  void cancellingStopsTheRetries() throws Exception {
    RawServer server = serve(request -> request.reply(503, "busy", "Retry-After: 1"));
    Disposable call = get(client(), server.url()).subscribe();
    await().pollInterval(ofMillis(5)).until(() -> !server.requests().isEmpty());
    call.dispose();
    await().during(SHORT).until(() -> server.requests().size() == 1);
  }

  @Test
  void aBodyThatNobodyReadsIsClosedAtTheDeadlineAndFailsALateReader() throws Exception {
    RawServer server = serve(request -> request.peer.drip(RawServer.head(200, 9999)));
    Flux<String> body = unread(client(), server.url());
    server.awaitAllClosed();
    assertRunsOut(body.next());
  }

  @Test
  void anUnreadBodysTimerSparesTheNextCallOnItsConnection() throws Exception {
    RawServer server =
        serve(
            request -> {
              Thread.sleep(request.number == 1 ? 0 : SHORT.toMillis() + 300);
              request.reply(200, "ok");
            });
    WebClient client = client();
    Flux<String> body = unread(client, server.url());
    assertThat(client.post().uri(server.url()).retrieve().bodyToMono(String.class).block())
        .isEqualTo("ok");
    assertRunsOut(body.next());
  }

  @ParameterizedTest
  @CsvSource({"true, false", "false, true", "true, true"})
  void aPostArrivesOnceBehindAFilterThatRebuildsIt(boolean afresh, boolean newBody)
      throws Exception {
    RawServer server = serve(RawServer.Request::drop);
    WebClient client =
        client(
            (request, next) -> {
              ClientRequest.Builder copy =
                  afresh
                      ? ClientRequest.create(request.method(), request.url())
                      : ClientRequest.from(request);
              return next.exchange(
                  copy.body(newBody ? BodyInserters.fromValue("new") : request.body()).build());
            });
    assertThatThrownBy(
            client.post().uri(server.url()).bodyValue("old").retrieve().toBodilessEntity()::block)
        .matches(OutcomeUnknown::isMarked);
    assertThat(server.requests()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPostThatTimesOutBehindAFilterThatRebuildsItArrivesOnce(boolean filtersOwnTimeout)
      throws Exception {
    RawServer server = serve(request -> request.peer.hang());
    Retrier.Builder retrier = Retrier.builder("test").backoff(ofMillis(10), 1);
    policy = policy.retrier((filtersOwnTimeout ? retrier : retrier.attemptTimeout(SHORT)).build());
    WebClient client =
        client(
            (request, next) ->
                next.exchange(
                        ClientRequest.create(request.method(), request.url())
                            .body(BodyInserters.fromValue("signed"))
                            .build())
                    .timeout(filtersOwnTimeout ? SHORT : ofSeconds(50)));
    assertThatThrownBy(client.post().uri(server.url()).retrieve().toBodilessEntity()::block)
        .matches(OutcomeUnknown::isMarked);
    assertThat(server.requests()).hasSize(1);
  }

  @Test
  void aPostThatALaterFilterPassesOnIsRetriedIfItFindsNoConnection() throws Exception {
    WebClient client = client((request, next) -> next.exchange(request));
    assertThatThrownBy(client.post().uri(closedUrl()).retrieve().toBodilessEntity()::block)
        .matches(failure -> GaveUp.find(failure).orElseThrow().attempts() == 4);
  }

  @Test
  void aValueIsSentAgainInFull() throws Exception {
    RawServer server = serve(request -> request.reply(request.number == 1 ? 503 : 200, "ok"));
    client().put().uri(server.url()).bodyValue("hello").retrieve().toBodilessEntity().block();
    assertThat(server.requests()).extracting(seen -> seen.bodyLength).containsExactly(5L, 5L);
  }

  @ParameterizedTest
  @CsvSource({"hi", ","})
  void aMonoThatGivesLessWhenReplayedIsNotSent(String second) throws Exception {
    RawServer server = serve(request -> request.reply(503, ""));
    AtomicReference<String> value = new AtomicReference<>("hello");
    Mono<String> body = Mono.fromSupplier(() -> value.getAndSet(second));
    assertThatThrownBy(
            client().put().uri(server.url()).body(body, String.class).retrieve().toBodilessEntity()
                ::block)
        .hasMessageContaining("bytes short");
    assertThat(server.requests()).hasSize(1);
  }

  @Test
  void anOddStatusAndContentTypePassThrough() throws Exception {
    RawServer server = serve(request -> request.reply(999, "ok", "Content-Type: nonsense"));
    Mono<Integer> status =
        client().get().uri(server.url()).exchangeToMono(r -> Mono.just(r.rawStatusCode()));
    assertThat(status.block()).isEqualTo(999);
  }

  @Test
  void aFilteredHostGetsNoHeaderAfterARedirect() throws Exception {
    policy = policy.headerOnlyTo("first.test"::equals);
    RawServer proxy =
        serve(
            request -> {
              if (request.method.equals("CONNECT")) {
                request.peer.write("HTTP/1.1 200 OK\r\n\r\n");
              } else {
                request.reply(
                    request.path.equals("/a") ? 302 : 200, "", "Location: http://second.test/b");
              }
            });
    netty =
        HttpClient.create(ConnectionProvider.newConnection())
            .followRedirect(true)
            .proxy(to -> to.type(ProxyProvider.Proxy.HTTP).host("127.0.0.1").port(proxy.port()));
    get(client(), "http://first.test/a")
        .contextWrite(DeadlineWebClient.under(Deadline.after(ofSeconds(50))))
        .block();
    assertThat(proxy.requests())
        .filteredOn(seen -> seen.method.equals("GET"))
        .extracting(seen -> seen.header(HEADER) != null)
        .containsExactly(true, false);
  }

  @Test
  void nettysOwnResolverIsBounded() throws Exception {
    try (DatagramSocket silent = new DatagramSocket(new InetSocketAddress("127.0.0.1", 0))) {
      InetSocketAddress address = new InetSocketAddress("127.0.0.1", silent.getLocalPort());
      netty =
          WebClientDriver.netty()
              .runOn(WebClientDriver.LOOP, false)
              .resolver(
                  new DnsAddressResolverGroup(
                      NioDatagramChannel.class,
                      new SingletonDnsServerAddressStreamProvider(address)));
      assertRunsOut(soon(get(client(), "http://silent.test/")));
    }
  }

  @Test
  void theWaitForThePoolEndsAtTheDeadlineAndNothingIsSentLater() throws Exception {
    RawServer busy =
        serve(
            request -> {
              if (request.number == 1) {
                request.peer.hang();
              }
              request.reply(200, "ok");
            });
    netty = HttpClient.create(ConnectionProvider.create("one", 1));
    WebClient client = client();
    Disposable holder = get(client, busy.url() + "/hold").subscribe();
    await().until(() -> busy.requests().size() == 1);
    assertRunsOut(soon(get(client, busy.url() + "/late")));
    holder.dispose();
    get(client, busy.url() + "/next").block();
    assertThat(busy.requests()).extracting(seen -> seen.path).containsExactly("/hold", "/next");
  }

  @ParameterizedTest
  @CsvSource({
    "http://me:pw@my_service:80/a, my_service",
    "/relative, ''",
    "http://a.test:1, a.test"
  })
  void namesAHostWithoutItsLogin(URI uri, String host) {
    assertThat(WebClientAdapter.hostOf(uri)).isEqualTo(host);
  }

  private RawServer serve(RawServer.Script<RawServer.Request> script) throws IOException {
    RawServer server = RawServer.onRequest(script);
    servers.add(server);
    return server;
  }

  private static String closedUrl() throws IOException {
    try (RawServer gone = RawServer.onRequest(RawServer.Request::drop)) {
      return gone.url();
    }
  }

  private WebClient client(ExchangeFilterFunction... later) {
    WebClient.Builder builder =
        WebClient.builder()
            .clientConnector(new ReactorClientHttpConnector(netty))
            .filter(DeadlineWebClient.filter(policy));
    Stream.of(later).forEach(builder::filter);
    return builder.build();
  }

  private static Mono<String> get(WebClient client, String url) {
    return client.get().uri(url).retrieve().bodyToMono(String.class);
  }

  private static Flux<String> unread(WebClient client, String url) {
    return soon(client.get().uri(url).retrieve().toEntityFlux(String.class)).block().getBody();
  }

  private static <T> Mono<T> soon(Mono<T> call) {
    return call.contextWrite(DeadlineWebClient.under(Deadline.after(SHORT)));
  }

  private static void assertRunsOut(Mono<?> call) {
    assertThatThrownBy(call::block)
        .isInstanceOf(WebClientRequestException.class)
        .hasCauseInstanceOf(SocketTimeoutException.class)
        .hasRootCauseInstanceOf(DeadlineExceededException.class);
  }
}
