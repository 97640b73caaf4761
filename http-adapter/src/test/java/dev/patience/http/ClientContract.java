package dev.patience.http;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.any;
import static com.github.tomakehurst.wiremock.client.WireMock.ok;
import static com.github.tomakehurst.wiremock.client.WireMock.temporaryRedirect;
import static com.github.tomakehurst.wiremock.client.WireMock.urlEqualTo;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.patience.Deadline;
import dev.patience.DeadlineExceededException;
import dev.patience.GaveUp;
import dev.patience.OutcomeUnknown;
import dev.patience.Retrier;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What every wrapped client must do. A row is a subclass that names its driver. */
@Execution(ExecutionMode.CONCURRENT)
public abstract class ClientContract extends ClientFixture {
  private static final String HEADER = "Request-Timeout-Ms";
  private static final long HUNDRED_MB = 100L << 20;

  protected ClientContract(ClientDriver driver) {
    super(driver);
  }

  @Test
  void sendsNothingOnceTheDeadlineHasPassed() throws Exception {
    RawServer server = serve(request -> request.reply(200, ""));
    assertThatThrownBy(() -> send(get(server.url()).under(Deadline.after(Duration.ZERO))))
        .isInstanceOf(driver.timeoutType());
    assertThat(server.connections()).isZero();
  }

  @Test
  @ResourceLock(TestHosts.LOCK)
  void aResolverThatHangsHoldsNoCallerAndOneThread() throws Exception {
    RawServer server = serve(request -> request.reply(200, "ok"));
    String url = "http://" + TestHosts.newName() + ":" + server.port();
    try (AutoCloseable hang = TestHosts.hang()) {
      assertThat(OutcomeUnknown.isMarked(assertRunsOut(post(url)))).isFalse();
      for (int i = 0; i < 10; i++) {
        assertThatThrownBy(() -> send(ofMillis(30), get(url))).isInstanceOf(driver.timeoutType());
      }
      assertThat(TestHosts.threadsResolving()).isEqualTo(1);
    }
    assertThat(send(get(url)).text()).isEqualTo("ok");
    assertThat(server.requests()).hasSize(1);
  }

  @Test
  void aStalledConnectEndsAtTheDeadlineAndNeverLeft() throws Exception {
    RawServer server = closedAfterwards(RawServer.unreachable());
    assertThat(OutcomeUnknown.isMarked(assertRunsOut(post(server.url())))).isFalse();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aStallOrDripInTlsEndsAtTheDeadline(boolean drips) throws Exception {
    // The drip is the start of a handshake record of 4 KB.
    RawServer server =
        closedAfterwards(
            RawServer.onConnection(drips ? p -> p.drip("\26\3\3\20\0") : RawServer.Peer::hang));
    assertRunsOut(get("https://127.0.0.1:" + server.port()));
    server.awaitAllClosed();
  }

  @Test
  void aBlockedWriteEndsAtTheDeadline() throws Exception {
    CountDownLatch callerLeft = new CountDownLatch(1);
    RawServer server =
        serve(
            request -> {
              callerLeft.await();
              request.peer.hang();
            });
    Throwable failure = assertRunsOut(post(server.url()).body(1L << 40, () -> zeros(1L << 40)));
    assertThat(OutcomeUnknown.isMarked(failure)).isTrue();
    callerLeft.countDown();
    server.awaitAllClosed();
  }

  @ParameterizedTest
  @CsvSource({
    "headers, stall, false", "headers, drip, false", "headers, stall, true",
    "body, stall, false", "body, drip, false", "body, drip, true"
  })
  void aStallOrDripInTheAnswerEndsAtTheDeadline(String phase, String fault, boolean redirected)
      throws Exception {
    setup.followsRedirects = redirected;
    String start = phase.equals("body") ? RawServer.head(200, 9999) : "HTTP/1.1 200 OK\r\nSlow: ";
    RawServer server =
        serve(
            request -> {
              if (fault.equals("drip")) {
                request.peer.drip(start);
              }
              request.peer.write(start);
              request.peer.hang();
            });
    RawServer front = serve(request -> request.reply(302, "", "Location: " + server.url()));
    Throwable failure = assertRunsOut(get((redirected ? front : server).url() + "/?key=secret"));
    assertThat(failure).hasMessageNotContaining("secret");
    server.awaitAllClosed();
    assertThat(server.requests()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {200, 503})
  void aBodyStreamedAfterTheCallReturnedEndsAtTheDeadline(int status) throws Exception {
    String head = RawServer.head(status, 9999, "Retry-After: 60");
    RawServer server = serve(request -> request.peer.drip(head));
    ClientDriver.Reply reply = send(SHORT, get(server.url()).streamed());
    assertThatThrownBy(reply::text)
        .isInstanceOf(IOException.class)
        .hasStackTraceContaining(driver.timeoutType().getName())
        .hasRootCauseInstanceOf(DeadlineExceededException.class);
    server.awaitAllClosed();
  }

  @Test
  void anHttp2BodyEndsAtTheDeadlineAndTheClientStillWorks() throws Exception {
    setup.http2 = true;
    setup.tls = Certificates.TRUSTING;
    WIRE_MOCK.stubFor(any(urlEqualTo(path)).willReturn(ok("ok")));
    WIRE_MOCK.stubFor(
        any(urlEqualTo(path + "/drip"))
            .willReturn(ok("x".repeat(100)).withChunkedDribbleDelay(100, 20_000)));
    WIRE_MOCK.stubFor(any(urlEqualTo(path + "/late")).willReturn(ok().withFixedDelay(10_000)));
    assertThat(send(get(httpsUrl())).http2).isTrue();
    assertRunsOut(get(httpsUrl() + "/drip"));
    assertThat(OutcomeUnknown.isMarked(assertRunsOut(post(httpsUrl() + "/late")))).isTrue();
    assertThat(send(post(httpsUrl())).text()).isEqualTo("ok");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/plain", "/redirect", "/login"})
  void aFinishedCallsTimerNeverTouchesALaterCall(String first) throws Exception {
    setup.followsRedirects = true;
    setup.login = first.equals("/login") ? new PasswordAuthentication("me", new char[1]) : null;
    RawServer server =
        serve(
            request -> {
              if (request.path.equals("/redirect")) {
                request.reply(302, "", "Location: /plain");
              } else if (request.path.equals("/login") && request.header("Authorization") == null) {
                request.reply(401, "", "WWW-Authenticate: Basic realm=\"test\"");
              } else {
                Thread.sleep(request.method.equals("POST") ? 3500 : 0);
                request.reply(200, "ok");
              }
            });
    assertThat(send(ofSeconds(3), get(server.url() + first)).text()).isEqualTo("ok");
    assertThat(send(post(server.url())).text()).isEqualTo("ok");
  }

  @Test
  void anAttemptTimeoutIsRetriedAndEndsAtTheHeaders() throws Exception {
    setup.policy = setup.policy.retrier(quickRetries().attemptTimeout(SHORT).build());
    RawServer server =
        serve(
            request -> {
              if (request.number == 1) {
                request.peer.hang();
              }
              request.peer.write(RawServer.head(200, 2));
              Thread.sleep(SHORT.toMillis() + 300);
              request.peer.write("ok");
            });
    assertThat(send(get(server.url())).text()).isEqualTo("ok");
    assertThat(server.requests()).hasSize(2);
    assertThat(Long.parseLong(server.requests().get(1).header(HEADER))).isBetween(1L, 1500L);
    await().until(server.requests().get(0).peer.socket::isClosed);
  }

  @Test
  void aTotalLimitBesideAnAttemptTimeoutBoundsTheBodyAndSaysWhere() throws Exception {
    setup.policy =
        setup.policy.retrier(
            quickRetries().attemptTimeout(SHORT).totalLimit(SHORT.multipliedBy(2)).build());
    RawServer server =
        serve(
            request -> {
              request.peer.write(RawServer.head(200, 2));
              request.peer.hang();
            });
    client();
    long start = System.nanoTime();
    assertThatThrownBy(() -> send(get(server.url())).text())
        .isInstanceOf(driver.timeoutType())
        .hasMessageContaining("127.0.0.1:" + server.port())
        .hasMessageContaining("response's body");
    assertThat(since(start)).isBetween(SHORT.multipliedBy(2), SHORT.multipliedBy(2).plus(MARGIN));
  }

  @Test
  void aRetrysResultPredicateIsSkipped() throws Exception {
    RetryConfig config = RetryConfig.<String>custom().retryOnResult(String::isEmpty).build();
    setup.policy = setup.policy.retrier(Retrier.builder(Retry.of("own", config)).build());
    RawServer server = serve(request -> request.reply(request.number == 1 ? 503 : 200, "ok"));
    assertThat(send(get(server.url())).text()).isEqualTo("ok");
    assertThat(server.requests()).hasSize(2);
  }

  @Test
  void aPostThatReachesItsAttemptTimeoutIsNotSentAgain() throws Exception {
    setup.policy = setup.policy.retrier(quickRetries().attemptTimeout(SHORT).build());
    RawServer server = serve(request -> request.peer.hang());
    assertThatThrownBy(() -> send(post(server.url())))
        .isInstanceOf(driver.timeoutType())
        .matches(OutcomeUnknown::isMarked);
    assertThat(server.requests()).hasSize(1);
  }

  @Test
  void aPostDroppedOnAReusedConnectionArrivesOnceAndItsOutcomeIsUnknown() throws Exception {
    CountDownLatch pooled = new CountDownLatch(5);
    RawServer server =
        serve(
            request -> {
              if (request.method.equals("POST")) {
                request.drop();
              }
              pooled.countDown();
              pooled.await();
              request.reply(200, "ok");
            });
    ExecutorService callers = Executors.newCachedThreadPool();
    Callable<String> call = () -> send(get(server.url())).text();
    callers.invokeAll(List.of(call, call, call, call, call));
    callers.shutdown();
    assertThatThrownBy(() -> send(post(server.url())))
        .isInstanceOf(IOException.class)
        .matches(OutcomeUnknown::isMarked);
    assertThat(server.requests()).filteredOn(seen -> seen.method.equals("POST")).hasSize(1);
    assertThat(server.connections()).isEqualTo(5);
  }

  @Test
  void aPostWhoseAnswerBreaksOffIsNotRepeatedByAnOuterRetrier() throws Exception {
    RawServer server =
        serve(
            request -> {
              request.read().peer.write(RawServer.head(200, 10) + "half");
              request.drop();
            });
    assertThatThrownBy(() -> quickRetries().build().call(attempt -> send(post(server.url()))))
        .isInstanceOf(IOException.class);
    assertThat(server.requests()).hasSize(1);
  }

  @Test
  void aPostThatIsRedirectedToADeadServerIsNotSentAgain() throws Exception {
    setup.followsRedirects = true;
    try (Socket dead = refusingPort()) {
      String location = "Location: http://127.0.0.1:" + dead.getLocalPort();
      RawServer server = serve(request -> request.reply(303, "", location));
      assertThatThrownBy(() -> send(post(server.url()))).matches(OutcomeUnknown::isMarked);
      assertThat(server.requests()).hasSize(1);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPostThatNeverLeftIsRetried(boolean http2) throws Exception {
    setup.http2 = http2;
    try (Socket dead = refusingPort()) {
      String url = "http://127.0.0.1:" + dead.getLocalPort();
      Throwable failure = catchThrowable(() -> send(post(url).body(-1, () -> zeros(5))));
      assertThat(failure).isInstanceOf(ConnectException.class);
      assertThat(GaveUp.find(failure).orElseThrow().attempts()).isEqualTo(4);
      assertThat(OutcomeUnknown.isMarked(failure)).isFalse();
    }
  }

  @Test
  void aPostWorksAfterTheServerClosedTheIdleConnection() throws Exception {
    RawServer server = closedAfterwards(RawServer.onConnection(p -> p.next().reply(200, "ok")));
    send(get(server.url())).text();
    server.awaitAllClosed();
    Thread.sleep(500); // Long enough to count as idle.
    assertThat(send(post(server.url())).text()).isEqualTo("ok");
  }

  @Test
  void aPostWithAnIdempotencyKeyIsSentAgainInFull() throws Exception {
    RawServer server =
        serve(
            request -> {
              if (request.number == 1) {
                request.drop();
              }
              request.reply(request.number == 2 ? 503 : 200, "ok");
            });
    assertThat(send(post(server.url()).header("idempotency-key", "7")).status).isEqualTo(200);
    assertThat(server.requests()).extracting(seen -> seen.bodyLength).containsExactly(5L, 5L, 5L);
  }

  @Test
  void hiddenRetriesAreKnown() throws Exception {
    RawServer server = serve(RawServer.Request::drop);
    assertThatThrownBy(() -> send(get(server.url()))).isInstanceOf(IOException.class);
    assertThat(server.requests()).hasSize(4 * driver.getsPerAttempt());
  }

  @ParameterizedTest
  @CsvSource({
    "GET,408,4",
    "GET,429,4",
    "GET,502,4",
    "DELETE,503,4",
    "PUT,504,4",
    "GET,500,1",
    "GET,404,1",
    "POST,408,1",
    "POST,503,1",
    "PATCH,503,1"
  })
  void retriesByMethodAndStatus(String method, int status, int requests) throws Exception {
    WIRE_MOCK.stubFor(
        any(urlEqualTo(path))
            .willReturn(
                aResponse().withStatus(status).withHeader("Retry-After", "0").withBody("why")));
    ClientDriver.Reply reply = send(new ClientDriver.Request(method, httpUrl()));
    assertThat(reply.status).isEqualTo(status);
    assertThat(reply.text()).isEqualTo("why");
    await().until(() -> seenByWireMock() == requests);
  }

  @Test
  void aBodyOfUnknownLengthIsNotSentAgain() throws Exception {
    RawServer server = serve(request -> request.reply(503, ""));
    ClientDriver.Request put = new ClientDriver.Request("PUT", server.url());
    assertThat(send(put.body(-1, () -> zeros(5))).status).isEqualTo(503);
    assertThat(server.requests()).hasSize(1);
  }

  @Test
  void aReplayThatComesUpShortIsAborted() throws Exception {
    RawServer server = serve(request -> request.reply(503, ""));
    InputStream once = zeros(5);
    ClientDriver.Request put = new ClientDriver.Request("PUT", server.url()).body(5, () -> once);
    Throwable failure = catchThrowable(() -> send(put));
    assertThat(GaveUp.find(failure).orElseThrow().attempts()).isEqualTo(2);
    assertThat(server.requests()).filteredOn(seen -> seen.bodyLength >= 0).hasSize(1);
  }

  @Test
  void aCertificateThatIsNotTrustedIsNotRetried() {
    Throwable failure = catchThrowable(() -> send(get(httpsUrl())));
    assertThat(failure).isInstanceOf(IOException.class);
    assertThat(GaveUp.find(failure).orElseThrow().attempts()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1 | 1", "Sun, 06 Nov 1994 08:49:37 GMT | 1", "Sunday, 06-Nov-94 08:49:37 GMT | 1",
        "Sun Nov  6 08:49:37 1994 | 1", "-5 | 0", "soon | 0"
      })
  void waitsAsLongAsRetryAfterSays(String value, int seconds) throws Exception {
    String date = "Date: Sun, 06 Nov 1994 08:49:36 GMT";
    RawServer server =
        serve(r -> r.reply(r.number == 1 ? 503 : 200, "", "Retry-After: " + value, date));
    assertThat(send(get(server.url()).header(HEADER, "999999")).status).isEqualTo(200);
    long first = Long.parseLong(server.requests().get(0).header(HEADER));
    long second = Long.parseLong(server.requests().get(1).header(HEADER));
    assertThat(first).isLessThanOrEqualTo(AMPLE.toMillis());
    assertThat(first - second).isGreaterThanOrEqualTo(Math.max(10, seconds * 1000L));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"Retry-After: 101", "Retry-After: 99999999999999999999", "do-not-retry: spent"})
  void returnsAtOnceWhenToldToWaitTooLongOrNotToRetry(String header) throws Exception {
    RawServer server = serve(request -> request.reply(503, "busy", header));
    assertThat(send(get(server.url())).text()).isEqualTo("busy");
    assertThat(client().send(get(server.url())).text()).isEqualTo("busy");
    assertThat(server.requests()).hasSize(2);
  }

  @Test
  void returnsTheLastResponseUnreadAndReleasesTheOthers() throws Exception {
    RawServer server =
        serve(request -> request.peer.drip(RawServer.head(503, 9999) + request.number));
    try (InputStream last = send(get(server.url()).streamed()).body) {
      assertThat(last.read()).isEqualTo('4');
    }
    server.awaitAllClosed();
  }

  @Test
  void sendsNoHeaderWithoutADeadlineOrToAFilteredHost() throws Exception {
    RawServer server = serve(request -> request.reply(200, ""));
    client().send(get(server.url())).text();
    setup.policy = setup.policy.headerOnlyTo(host -> host.endsWith(".internal"));
    driver.open(setup).send(get(server.url()).under(Deadline.after(AMPLE))).text();
    assertThat(server.requests()).hasSize(2).allMatch(seen -> seen.header(HEADER) == null);
  }

  @Test
  void sendsAnExplicitDeadlineInTheChosenHeader() throws Exception {
    setup.policy = setup.policy.header(DeadlineHeader.GRPC);
    RawServer server = serve(request -> request.reply(200, ""));
    send(get(server.url()).under(Deadline.after(ofSeconds(9)))).text();
    assertThat(server.requests().get(0).header("grpc-timeout")).matches("[1-9]\\d{0,3}m");
    assertThat(server.requests().get(0).header(HEADER)).isNull();
  }

  @Test
  void theUsersProxyAndCookiesKeepWorking() throws Exception {
    RawServer proxy = serve(r -> r.reply(r.number == 1 ? 503 : 200, "", "Set-Cookie: id=7"));
    setup.proxy = new InetSocketAddress("127.0.0.1", proxy.port());
    setup.keepsCookies = true;
    setup.followsRedirects = true;
    assertThat(send(get("http://behind.proxy.test/a")).status).isEqualTo(200);
    assertThat(proxy.requests().get(1).path).isEqualTo("http://behind.proxy.test/a");
    assertThat(proxy.requests().get(1).header("Cookie")).isEqualTo("id=7");
  }

  @Test
  void theUsersShorterTimeoutKeepsWorking() throws Exception {
    setup.ownTimeout = ofMillis(200);
    RawServer server = serve(request -> request.peer.hang());
    Throwable failure = catchThrowable(() -> send(get(server.url())));
    assertThat(failure).isInstanceOf(driver.timeoutType());
    assertThat(GaveUp.find(failure).orElseThrow().reason())
        .isEqualTo(GaveUp.Reason.ATTEMPTS_EXHAUSTED);
  }

  @Test
  void httpsIsNotDowngradedAgainstTheUsersPolicy() throws Exception {
    setup.followsRedirects = true;
    setup.tls = Certificates.TRUSTING;
    RawServer plain = serve(request -> request.reply(200, ""));
    WIRE_MOCK.stubFor(any(urlEqualTo(path)).willReturn(temporaryRedirect(plain.url())));
    assertThat(send(get(httpsUrl())).status).isEqualTo(302);
    assertThat(plain.connections()).isZero();
  }

  @Test
  @Tag(ALONE)
  void bodiesLargerThanTheHeapStreamBothWays() throws Exception {
    RawServer server =
        serve(
            request -> {
              request.read().peer.write(RawServer.head(200, request.bodyLength));
              zeros(request.bodyLength).transferTo(request.peer.socket.getOutputStream());
            });
    ClientDriver.Request upload = post(server.url()).body(HUNDRED_MB, () -> zeros(HUNDRED_MB));
    try (InputStream body = send(upload.streamed()).body) {
      assertThat(body.transferTo(OutputStream.nullOutputStream())).isEqualTo(HUNDRED_MB);
    }
  }

  /** Holds a port, so that no other test gets it, and does not listen. */
  private static Socket refusingPort() throws IOException {
    Socket socket = new Socket();
    socket.bind(new InetSocketAddress("127.0.0.1", 0));
    return socket;
  }
}
