package dev.patience.http;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.any;
import static com.github.tomakehurst.wiremock.client.WireMock.urlEqualTo;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.patience.GaveUp;
import dev.patience.OutcomeUnknown;
import dev.patience.Retrier;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The part of {@link ClientContract} about what is sent again, and when. */
abstract class ClientRetriesContract extends ClientBoundsContract {
  ClientRetriesContract(ClientDriver driver) {
    super(driver);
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
    RawServer server = serveWithFivePooled(RawServer.Request::drop);
    assertThatThrownBy(() -> send(post(server.url())))
        .isInstanceOf(IOException.class)
        .matches(OutcomeUnknown::isMarked);
    assertThat(server.requests()).filteredOn(seen -> seen.method.equals("POST")).hasSize(1);
    assertThat(server.connections()).isEqualTo(5);
  }

  @ParameterizedTest
  @CsvSource({
    "408, Server: test",
    "408, Retry-After: 0",
    "429, Retry-After: 0",
    "503, Server: test",
    "503, Retry-After: 0"
  })
  void aPostArrivesOnceWhateverIsAnswered(int status, String header) throws Exception {
    RawServer server = serveWithFivePooled(request -> request.reply(status, "why", header));
    ClientDriver.Reply reply = send(post(server.url()));
    assertThat(reply.status).isEqualTo(status);
    assertThat(reply.text()).isEqualTo("why");
    assertThat(server.requests()).filteredOn(seen -> seen.method.equals("POST")).hasSize(1);
  }

  @Test
  void pooledConnectionsDoNotMultiplyTheAttemptsAtADroppedGet() throws Exception {
    RawServer server = serveWithFivePooled(RawServer.Request::drop);
    assertThatThrownBy(() -> send(get(server.url() + "/dropped"))).isInstanceOf(IOException.class);
    // The first drop looks like a connection that the server had closed, and costs no attempt.
    assertThat(server.requests())
        .filteredOn(seen -> seen.path.equals("/dropped"))
        .hasSizeBetween(4, 4 * driver.getsPerAttempt() + 1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"GET", "PUT", "POST"})
  void connectionsThatTheServerClosedInThePoolCostNoAttempt(String method) throws Exception {
    setup.policy = setup.policy.retrier(quickRetries().maxAttempts(1).build());
    RawServer server = serveWithFivePooled(request -> request.reply(200, "ok"));
    for (RawServer.Request seen : server.requests()) {
      seen.peer.socket.close();
    }
    Thread.sleep(500); // Long enough to count as idle.
    assertThat(send(new ClientDriver.Request(method, server.url())).text()).isEqualTo("ok");
    assertThat(server.requests()).hasSize(6);
  }

  @Test
  void aGetThatMeetsAConnectionAsItClosesIsResentAtOnce() throws Exception {
    setup.policy = setup.policy.retrier(quickRetries().maxAttempts(1).build());
    RawServer server =
        closedAfterwards(
            RawServer.onConnection(
                peer -> {
                  peer.next().reply(200, "ok");
                  peer.next().drop();
                }));
    send(get(server.url())).text();
    assertThat(send(get(server.url())).text()).isEqualTo("ok");
    assertThat(server.requests()).hasSize(3);
  }

  @Test
  void aRetryAfterARedirectStartsAtTheFirstAddress() throws Exception {
    setup.followsRedirects = true;
    RawServer other = serve(request -> request.reply(request.number == 1 ? 503 : 200, "ok"));
    RawServer first = serve(request -> request.reply(302, "", "Location: " + other.url()));
    assertThat(send(get(first.url()).header("Authorization", "mine")).status).isEqualTo(200);
    assertThat(first.requests())
        .extracting(seen -> seen.header("Authorization"))
        .containsExactly("mine", "mine");
    assertThat(other.requests()).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({"GET, 4", "POST, 1"})
  void http2FollowsTheSameRules(String method, int requests) throws Exception {
    assumeTrue(driver.hasHttp2());
    setup.http2 = true;
    setup.tls = Certificates.TRUSTING;
    WIRE_MOCK.stubFor(
        any(urlEqualTo(path))
            .willReturn(
                aResponse().withStatus(503).withHeader("Retry-After", "0").withBody("why")));
    ClientDriver.Reply reply = send(new ClientDriver.Request(method, httpsUrl()));
    assertThat(reply.http2).isTrue();
    assertThat(reply.text()).isEqualTo("why");
    await().until(() -> seenByWireMock() == requests);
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
        "1 | 1",
        "Sun, 06 Nov 1994 08:49:37 GMT | 1",
        "Sunday, 06-Nov-94 08:49:37 GMT | 1",
        "Sun Nov  6 08:49:37 1994 | 1",
        "-5 | 0",
        "soon | 0",
        "'' | 0",
        "Sun, 99 Nov 1994 08:49:37 GMT | 0",
        "Sun, 06 Nov 1994 08:00:00 GMT | 0"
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
      strings = {
        "Retry-After: 101",
        "Retry-After: 99999999999",
        "Retry-After: Fri, 31 Dec 9999 23:59:59 GMT",
        "Retry-After: 99999999999999999999",
        "do-not-retry: spent"
      })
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

  /** Holds a port, so that no other test gets it, and does not listen. */
  private static Socket refusingPort() throws IOException {
    Socket socket = new Socket();
    socket.bind(new InetSocketAddress("127.0.0.1", 0));
    return socket;
  }
}
