package dev.patience.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.patience.Deadline;
import dev.patience.OutcomeUnknown;
import dev.patience.Retrier;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What both versions of Apache's client must do, beyond the contract of every client. */
@Execution(ExecutionMode.CONCURRENT)
public abstract class ApacheContract {
  protected static final String HEADER = "Request-Timeout-Ms";
  protected static final Duration AMPLE = ofSeconds(100);
  private static final Duration SHORT = ofSeconds(3);

  protected final List<AutoCloseable> opened = new ArrayList<>();
  protected ClientPolicy policy =
      ClientPolicy.defaults().retrier(Retrier.builder("test").backoff(ofMillis(10), 1).build());

  /** Builds a client that {@link #send} does not use, from the same builder. */
  protected abstract Closeable build();

  /** Sends through this test's client, which the first call builds. */
  protected abstract Answer send(String method, String url, Deadline deadline) throws IOException;

  protected abstract void abortLatest();

  protected abstract Class<?> abortType();

  protected abstract Class<?> protocolFailureType();

  protected abstract void limitThePoolToOne();

  protected abstract void useTheBasicConnectionManager();

  protected abstract void resolveWith(Supplier<InetAddress[]> addresses);

  protected abstract void useProxyAt(int port);

  protected abstract void logInAt(int port);

  @AfterEach
  void closeAll() throws Exception {
    for (AutoCloseable each : opened) {
      each.close();
    }
  }

  @Test
  void theWaitForThePoolEndsAtTheDeadlineAndLosesNoConnection() throws Exception {
    RawServer server = serve(request -> request.reply(200, "ok"));
    limitThePoolToOne();
    Answer holder = send("GET", server.url(), Deadline.none());
    assertThatThrownBy(() -> send("POST", server.url(), Deadline.after(ofMillis(500))))
        .isInstanceOf(SocketTimeoutException.class)
        .matches(failure -> !OutcomeUnknown.isMarked(failure));
    assertThat(text(holder)).isEqualTo("ok");
    assertThat(text(send("GET", server.url(), Deadline.after(AMPLE)))).isEqualTo("ok");
    assertThat(server.requests()).hasSize(2);
    assertThat(server.connections()).isEqualTo(1);
  }

  @ParameterizedTest(name = "beforehand: {0}")
  @ValueSource(booleans = {true, false})
  void anInterruptedWaitForThePoolLosesNoConnection(boolean beforehand) throws Exception {
    RawServer server = serve(request -> request.reply(200, "ok"));
    limitThePoolToOne();
    Answer holder = send("GET", server.url(), Deadline.none());
    FutureTask<Boolean> flagKept =
        new FutureTask<>(
            () -> {
              if (beforehand) {
                Thread.currentThread().interrupt();
              }
              assertThatThrownBy(() -> send("POST", server.url(), Deadline.none()))
                  .isInstanceOf(InterruptedIOException.class);
              return Thread.interrupted();
            });
    Thread waiter = new Thread(flagKept);
    waiter.start();
    if (!beforehand) {
      await().atMost(AMPLE).until(() -> waiter.getState().name().endsWith("WAITING"));
      waiter.interrupt();
    }
    assertThat(flagKept.get()).isTrue();
    assertThat(text(holder)).isEqualTo("ok");
    assertThat(text(send("GET", server.url(), Deadline.after(ofSeconds(20))))).isEqualTo("ok");
    assertThat(server.requests()).hasSize(2);
  }

  @Test
  void closingADrippingResponseDoesNotWaitForIt() throws Exception {
    RawServer server = serve(request -> request.peer.drip(RawServer.head(200, 9999)));
    Deadline deadline = Deadline.after(AMPLE);
    send("GET", server.url(), Deadline.after(AMPLE)).close();
    server.awaitAllClosed();
    assertThat(deadline.isExpired()).isFalse();
  }

  @Test
  void closingADrippingStreamReadsOnUntilTheDeadline() throws Exception {
    RawServer server = serve(request -> request.peer.drip(RawServer.head(200, 9999)));
    InputStream body = send("GET", server.url(), Deadline.after(SHORT)).content;
    assertThatThrownBy(body::close).isInstanceOf(SocketTimeoutException.class);
    server.awaitAllClosed();
  }

  @Test
  void aCutDoesNotPassForTheEndOfABodyWithNoLength() throws Exception {
    RawServer server = serve(request -> request.peer.drip("HTTP/1.1 200 OK\r\n\r\n"));
    Answer response = send("GET", server.url(), Deadline.after(SHORT));
    assertThatThrownBy(() -> text(response)).isInstanceOf(SocketTimeoutException.class);
  }

  @Test
  void aCompleteCompressedBodyDoesNotWaitForALastChunkThatNeverComes() throws Exception {
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (DeflaterOutputStream out = new DeflaterOutputStream(zipped)) {
      out.write(new byte[] {'o', 'k'});
    }
    RawServer server =
        serve(
            request -> {
              request.peer.write(
                  "HTTP/1.1 200 OK\r\nContent-Encoding: deflate\r\nTransfer-Encoding: chunked\r\n\r\n"
                      + Integer.toHexString(zipped.size())
                      + "\r\n"
                      + zipped.toString(ISO_8859_1));
              request.peer.hang();
            });
    assertThat(text(send("GET", server.url(), Deadline.after(SHORT)))).isEqualTo("ok");
    server.awaitAllClosed();
  }

  @Test
  void aBuilderThatIsUsedTwiceDoesNotMultiplyRetries() throws Exception {
    RawServer server = serve(request -> request.reply(503, "busy"));
    build();
    assertThat(text(send("GET", server.url(), Deadline.none()))).isEqualTo("busy");
    assertThat(server.requests()).hasSize(4);
  }

  @Test
  @ResourceLock(TestHosts.LOCK)
  void eachHopGetsAFreshHeaderUnlessItsHostIsFiltered() throws Exception {
    RawServer last = serve(request -> request.reply(200, "ok"));
    RawServer first =
        serve(
            request -> {
              Thread.sleep(50);
              String next = request.number == 1 ? "/next" : "http://localhost:" + last.port();
              request.reply(302, "", "Location: " + next);
            });
    policy = policy.headerOnlyTo("127.0.0.1"::equals);
    resolveWith(() -> new InetAddress[] {InetAddress.getLoopbackAddress()});
    assertThat(text(send("GET", first.url(), Deadline.after(AMPLE)))).isEqualTo("ok");
    assertThat(Long.parseLong(first.requests().get(1).header(HEADER)))
        .isLessThan(Long.parseLong(first.requests().get(0).header(HEADER)));
    assertThat(last.requests().get(0).header(HEADER)).isNull();
  }

  @Test
  void aRetryAfterARedirectDoesNotCarryTheOtherHostsLogin() throws Exception {
    String challenge = "WWW-Authenticate: Basic realm=\"test\"";
    RawServer back =
        serve(r -> r.reply(r.header("Authorization") == null ? 401 : 503, "", challenge));
    RawServer front = serve(request -> request.reply(302, "", "Location: " + back.url()));
    logInAt(back.port());
    send("GET", front.url(), Deadline.after(AMPLE)).close();
    assertThat(front.requests()).hasSize(4).allMatch(seen -> seen.header("Authorization") == null);
  }

  @Test
  void aPostWhoseTunnelFailsNeverLeft() throws Exception {
    RawServer proxy = serve(RawServer.Request::drop);
    useProxyAt(proxy.port());
    assertThatThrownBy(() -> send("POST", "https://127.0.0.1:1", Deadline.after(AMPLE)))
        .matches(failure -> !OutcomeUnknown.isMarked(failure));
    assertThat(proxy.requests()).hasSize(4).allMatch(seen -> seen.header(HEADER) == null);
  }

  @Test
  void anInterruptEndsTheWaitBetweenAttempts() throws Exception {
    Thread caller = Thread.currentThread();
    RawServer server =
        serve(
            request -> {
              request.peer.write(RawServer.head(503, 9, "Retry-After: 20"));
              try {
                request.peer.hang();
              } finally {
                caller.interrupt();
              }
            });
    Deadline waited = Deadline.after(ofSeconds(20));
    Throwable failure = catchThrowable(() -> send("GET", server.url(), Deadline.after(AMPLE)));
    assertThat(Thread.interrupted()).isTrue();
    assertThat(failure).isInstanceOf(InterruptedIOException.class);
    assertThat(waited.isExpired()).isFalse();
    assertThat(server.requests()).hasSize(1);
  }

  @Test
  void aRedirectLoopIsNotRetried() throws Exception {
    RawServer server = serve(request -> request.reply(302, "", "Location: /loop"));
    assertThatThrownBy(() -> send("GET", server.url(), Deadline.none()))
        .isInstanceOf(protocolFailureType());
    assertThat(server.requests()).hasSize(2);
  }

  @Test
  void aPostDroppedOnTheReplacementOfAStaleConnectionArrivesOnce() throws Exception {
    List<String> methods = new CopyOnWriteArrayList<>();
    RawServer server =
        serve(
            request -> {
              methods.add(request.method);
              if (request.method.equals("GET")) {
                request.reply(200, "ok");
              }
              request.drop();
            });
    text(send("GET", server.url(), Deadline.none()));
    server.awaitAllClosed();
    Thread.sleep(200); // Long enough to count as idle.
    assertThatThrownBy(() -> send("POST", server.url(), Deadline.none()))
        .matches(OutcomeUnknown::isMarked);
    assertThat(methods).containsExactly("GET", "POST");
  }

  @Test
  void theUsersAbortEndsTheCall() throws Exception {
    RawServer server =
        serve(
            request -> {
              abortLatest();
              request.peer.hang();
            });
    assertThatThrownBy(() -> send("GET", server.url(), Deadline.after(AMPLE)))
        .isInstanceOf(abortType());
    server.awaitAllClosed();
    assertThat(server.requests()).hasSize(1);
  }

  @Test
  void anAbortBetweenAttemptsTakesEffectAfterTheWait() throws Exception {
    RawServer server =
        serve(
            request -> {
              request.peer.write(RawServer.head(503, 9, "Retry-After: 2"));
              try {
                request.peer.hang();
              } finally {
                abortLatest();
              }
            });
    Deadline waited = Deadline.after(ofSeconds(2));
    assertThatThrownBy(() -> send("GET", server.url(), Deadline.after(AMPLE)))
        .isInstanceOf(abortType());
    assertThat(waited.isExpired()).isTrue();
    assertThat(server.requests()).hasSize(1);
  }

  @Test
  @ResourceLock(TestHosts.LOCK)
  void theUsersOwnResolverIsUsedButNotBounded() throws Exception {
    RawServer server = serve(request -> request.reply(200, "ok"));
    Deadline slow = Deadline.after(SHORT.plusSeconds(1));
    resolveWith(
        () -> {
          await().until(slow::isExpired);
          return new InetAddress[] {InetAddress.getLoopbackAddress()};
        });
    String url = "http://only-mine.test:" + server.port();
    assertThatThrownBy(() -> send("GET", url, Deadline.after(SHORT)))
        .isInstanceOf(SocketTimeoutException.class);
    assertThat(slow.isExpired()).isTrue();
    assertThat(server.requests()).isEmpty();
    assertThat(text(send("GET", url, Deadline.after(AMPLE)))).isEqualTo("ok");
    await().until(() -> server.openConnections() == 1);
  }

  @Test
  void reconnectingAfterAProxysChallengeLeavesNoSocketOpenPastTheDeadline() throws Exception {
    String challenge = "Proxy-Authenticate: Basic realm=\"test\"";
    RawServer proxy = serve(request -> request.reply(407, "", challenge, "Connection: close"));
    useProxyAt(proxy.port());
    logInAt(proxy.port());
    Deadline slow = Deadline.after(SHORT.multipliedBy(3));
    resolveWith(
        () -> {
          await().until(() -> proxy.requests().isEmpty() || slow.isExpired());
          return new InetAddress[] {InetAddress.getLoopbackAddress()};
        });

    assertThatThrownBy(
            () -> send("GET", "https://127.0.0.1:1", Deadline.after(SHORT.multipliedBy(2))))
        .isInstanceOf(SocketTimeoutException.class);

    await().during(ofMillis(300)).until(() -> proxy.openConnections() == 0);
    assertThat(proxy.requests()).hasSize(1);
  }

  @Test
  void aStalledConnectDoesNotGoOnToTheHostsOtherAddresses() throws Exception {
    RawServer server = RawServer.unreachable();
    opened.add(server);
    InetAddress stalling = InetAddress.getByName("127.0.0.1");
    resolveWith(() -> new InetAddress[] {stalling, stalling, stalling});

    long start = System.nanoTime();
    assertThatThrownBy(() -> send("GET", server.url(), Deadline.after(SHORT)))
        .isInstanceOf(SocketTimeoutException.class);
    assertThat(ClientFixture.since(start)).isLessThan(SHORT.plus(ClientFixture.MARGIN));
  }

  @Test
  void theUsersOwnConnectionManagerIsBounded() throws Exception {
    RawServer server =
        serve(
            request -> {
              if (request.path.equals("/hang")) {
                request.peer.hang();
              }
              request.reply(200, "ok");
            });
    useTheBasicConnectionManager();
    assertThat(text(send("POST", server.url(), Deadline.none()))).isEqualTo("ok");
    assertThatThrownBy(() -> send("GET", server.url() + "/hang", Deadline.after(SHORT)))
        .isInstanceOf(SocketTimeoutException.class);
    server.awaitAllClosed();
  }

  protected RawServer serve(RawServer.Script<RawServer.Request> script) throws IOException {
    RawServer server = RawServer.onRequest(script);
    opened.add(server);
    return server;
  }

  protected static String text(Answer answer) throws IOException {
    try (answer;
        InputStream content = answer.content) {
      return new String(content.readAllBytes(), ISO_8859_1);
    }
  }

  /** A response of either version. */
  protected static final class Answer implements Closeable {
    final InputStream content;
    private final Closeable response;

    public Answer(InputStream content, Closeable response) {
      this.content = content;
      this.response = response;
    }

    @Override
    public void close() throws IOException {
      response.close();
    }
  }
}
