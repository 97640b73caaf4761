package dev.patience.http;

import static com.github.tomakehurst.wiremock.client.WireMock.any;
import static com.github.tomakehurst.wiremock.client.WireMock.temporaryRedirect;
import static com.github.tomakehurst.wiremock.client.WireMock.urlEqualTo;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.patience.Deadline;
import dev.patience.GaveUp;
import dev.patience.OutcomeUnknown;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.util.Comparator;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What every wrapped client must do. A row is a subclass that names its driver. The tests here are
 * about headers and the user's settings; the superclasses hold those about bounds and retries.
 */
@Execution(ExecutionMode.CONCURRENT)
public abstract class ClientContract extends ClientRetriesContract {
  private static final long HUNDRED_MB = 100L << 20;

  protected ClientContract(ClientDriver driver) {
    super(driver);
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
  void everyAttemptSaysWhatIsLeftInPlaceOfAStaleValue() throws Exception {
    RawServer server = serve(request -> request.reply(503, ""));
    send(get(server.url()).header("request-timeout-ms", "5")).text();
    assertThat(server.requests())
        .extracting(seen -> Long.parseLong(seen.header(HEADER)))
        .hasSize(4)
        .doesNotHaveDuplicates()
        .isSortedAccordingTo(Comparator.reverseOrder())
        .allMatch(left -> left > 5 && left <= AMPLE.toMillis());
  }

  @Test
  void aStaleValueIsRemovedWithoutADeadline() throws Exception {
    RawServer server = serve(request -> request.reply(200, ""));
    client().send(get(server.url()).header(HEADER, "5")).text();
    assertThat(server.requests().get(0).header(HEADER)).isNull();
  }

  @ParameterizedTest
  @CsvSource({"9, 100", "100, 9"})
  void theEarlierOfAnExplicitAndAnAttachedDeadlineHolds(int explicit, int attached)
      throws Exception {
    RawServer server = serve(request -> request.reply(200, ""));
    send(ofSeconds(attached), get(server.url()).under(Deadline.after(ofSeconds(explicit)))).text();
    assertThat(Long.parseLong(server.requests().get(0).header(HEADER))).isBetween(1L, 9000L);
  }

  @Test
  void theUsersLoginKeepsWorkingAcrossARetry() throws Exception {
    setup.login = new PasswordAuthentication("me", "pw".toCharArray());
    AtomicInteger admitted = new AtomicInteger();
    RawServer server =
        serve(
            request -> {
              if ("Basic bWU6cHc=".equals(request.header("Authorization"))) {
                request.reply(admitted.incrementAndGet() == 1 ? 503 : 200, "ok");
              } else {
                request.reply(401, "", "WWW-Authenticate: Basic realm=\"test\"");
              }
            });
    assertThat(send(get(server.url())).status).isEqualTo(200);
    assertThat(admitted).hasValue(2);
  }

  @Test
  void aLoginGoesToNoOriginThatDidNotAskForIt() throws Exception {
    setup.login = new PasswordAuthentication("me", "pw".toCharArray());
    setup.followsRedirects = true;
    RawServer other = serve(request -> request.reply(request.number == 1 ? 503 : 200, "ok"));
    RawServer first =
        serve(
            r ->
                r.reply(
                    r.header("Authorization") == null ? 401 : 302,
                    "",
                    "WWW-Authenticate: Basic realm=\"test\"",
                    "Location: " + other.url()));
    assertThat(send(get(first.url())).status).isEqualTo(200);
    assertThat(other.requests())
        .extracting(seen -> seen.header("Authorization"))
        .containsOnlyNulls();
  }

  @Test
  void aPostThroughATunnelCarriesTheHeaderAndArrivesOnce() throws Exception {
    RawServer proxy =
        serve(
            connect -> {
              connect.peer.write("HTTP/1.1 200 OK\r\n\r\n");
              connect.peer.secured().next().drop();
            });
    setup.proxy = new InetSocketAddress("127.0.0.1", proxy.port());
    setup.tls = Certificates.TRUSTING;
    client();
    assertThatThrownBy(() -> send(post(httpsUrl()))).matches(OutcomeUnknown::isMarked);
    assertThat(proxy.requests()).extracting(seen -> seen.method).containsExactly("CONNECT", "POST");
    assertThat(proxy.requests().get(1).header(HEADER)).isNotNull();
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
}
