package dev.patience.http;

import static com.github.tomakehurst.wiremock.client.WireMock.any;
import static com.github.tomakehurst.wiremock.client.WireMock.ok;
import static com.github.tomakehurst.wiremock.client.WireMock.urlEqualTo;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.patience.Deadline;
import dev.patience.DeadlineExceededException;
import dev.patience.Listener;
import dev.patience.OutcomeUnknown;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.PasswordAuthentication;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The part of {@link ClientContract} about ending each phase at the deadline. */
abstract class ClientBoundsContract extends ClientFixture {
  ClientBoundsContract(ClientDriver driver) {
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
  @Tag(ALONE)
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
  void redirectsThatEachFitShareOneDeadline() throws Exception {
    setup.followsRedirects = true;
    RawServer server =
        serve(
            request -> {
              Thread.sleep(SHORT.toMillis() * 2 / 3);
              // A finished hop's connection could otherwise stay in the pool.
              request.reply(
                  request.number < 3 ? 302 : 200,
                  "",
                  "Location: /" + request.number,
                  "Connection: close");
            });
    assertRunsOut(get(server.url()));
    server.awaitAllClosed();
    assertThat(server.requests()).hasSizeLessThan(3);
  }

  @Test
  void anHttp2CallThatRunsOutSparesTheOthersOnItsConnection() throws Exception {
    assumeTrue(driver.hasHttp2());
    setup.http2 = true;
    setup.tls = Certificates.TRUSTING;
    int outlasting = (int) SHORT.toMillis() * 2;
    WIRE_MOCK.stubFor(any(urlEqualTo(path)).willReturn(ok("ok").withFixedDelay(outlasting)));
    assertThat(send(get(httpsUrl() + "/connect")).http2).isTrue();
    Future<String> other = sendMeanwhile(post(httpsUrl()));
    assertRunsOut(get(httpsUrl()));
    assertThat(other.get()).isEqualTo("ok");
  }

  @Test
  void aBodyReadToItsLastByteButLeftOpenNeverTouchesALaterCall() throws Exception {
    RawServer server =
        serve(
            request -> {
              Thread.sleep(request.number == 1 ? 0 : 3500);
              request.reply(200, "ok");
            });
    try (InputStream body = send(ofSeconds(3), get(server.url()).streamed()).body) {
      assertThat(body.readNBytes(2)).hasSize(2);
      assertThat(send(post(server.url())).text()).isEqualTo("ok");
    }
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

  @ParameterizedTest
  @ValueSource(strings = {"http", "https"})
  void aBlockedWriteEndsAtTheDeadline(String scheme) throws Exception {
    setup.tls = Certificates.TRUSTING;
    CountDownLatch callerLeft = new CountDownLatch(1);
    RawServer server =
        closedAfterwards(
            RawServer.onConnection(
                peer -> {
                  RawServer.Peer client = scheme.equals("https") ? peer.secured() : peer;
                  while (client.next().method.equals("GET")) {
                    client.write(RawServer.head(200, 0));
                  }
                  callerLeft.await();
                  client.hang();
                }));
    String url = scheme + "://127.0.0.1:" + server.port();
    // On a slow machine the handshake alone could take all the time.
    assertThat(send(get(url)).text()).isEmpty();
    Throwable failure = assertRunsOut(post(url).body(1L << 40, () -> zeros(1L << 40)));
    assertThat(OutcomeUnknown.isMarked(failure)).isTrue();
    callerLeft.countDown();
    server.awaitAllClosed();
  }

  /** The write never blocks, so a client's event loop gets no pause in which to close. */
  @ParameterizedTest
  @ValueSource(longs = {1L << 40, -1})
  @Tag(ALONE)
  void anUploadThatTheServerKeepsUpWithEndsAtTheDeadline(long length) throws Exception {
    RawServer server = serve(request -> request.peer.hang());
    InputStream slowly =
        new FilterInputStream(zeros(1L << 40)) {
          @Override
          public int read(byte[] bytes, int offset, int wanted) throws IOException {
            LockSupport.parkNanos(1_000_000);
            return super.read(bytes, offset, wanted);
          }
        };
    assertRunsOut(post(server.url()).body(length, () -> slowly));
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
    assumeTrue(driver.hasHttp2());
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
  void theListenerHearsOfARetryAndOnceOfACutBody() throws Exception {
    List<String> heard = new CopyOnWriteArrayList<>();
    Listener listener =
        new Listener() {
          @Override
          public void retrying(String name, int nextAttempt, Duration wait) {
            heard.add(name + " #" + nextAttempt);
          }

          @Override
          public void cancelled(String name, Work work) {
            heard.add(name + " " + work);
          }

          @Override
          public void lateResult(String name) {
            heard.add(name + " late");
          }
        };
    setup.policy = setup.policy.listener(listener);
    RawServer server =
        serve(
            request -> {
              if (request.number > 1) {
                request.peer.drip(RawServer.head(200, 100_000));
              }
              request.reply(503, "");
            });
    assertRunsOut(get(server.url()));
    await().untilAsserted(() -> assertThat(heard).containsExactly("test #2", "test BODY"));
  }
}
