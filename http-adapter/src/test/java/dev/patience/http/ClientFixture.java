package dev.patience.http;

import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.github.tomakehurst.wiremock.WireMockServer;
import dev.patience.Deadline;
import dev.patience.DeadlineExceededException;
import dev.patience.Retrier;
import java.io.IOException;
import java.io.InputStream;
import java.net.PasswordAuthentication;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** The servers, clients and assertions that the client contract's tests share. */
public abstract class ClientFixture {
  /** For calls that should run out. Faults last for ever, so ending at all proves the bound. */
  static final Duration SHORT = ofMillis(1500);

  static final String HEADER = "Request-Timeout-Ms";
  static final Duration AMPLE = ofSeconds(100);
  static final Duration MARGIN = ofSeconds(4);
  static final WireMockServer WIRE_MOCK = startWireMock();
  /** The tag of a test that would starve others of the processor, or hang their look-ups. */
  static final String ALONE = "alone";

  private static final AtomicInteger PATHS = new AtomicInteger();
  private static final Set<Class<?>> WARM = ConcurrentHashMap.newKeySet();

  final ClientDriver driver;
  final ClientDriver.Setup setup = new ClientDriver.Setup();
  /** This test's own path on WireMock. */
  final String path = "/" + PATHS.incrementAndGet();

  private final List<RawServer> servers = new ArrayList<>();
  private ClientDriver.Client client;

  ClientFixture(ClientDriver driver) {
    this.driver = driver;
    setup.policy = ClientPolicy.defaults().retrier(quickRetries().build());
  }

  @BeforeEach
  void warmUpOnce() throws Exception {
    synchronized (WARM) {
      if (WARM.add(getClass())) {
        warmUp();
      }
    }
  }

  @AfterEach
  void leavesTheThreadClean() throws IOException {

    assertThat(Thread.interrupted()).isFalse();
    for (RawServer server : servers) {
      server.close();
    }
  }

  /** Loads the code for TLS, HTTP/2, redirects and logins, which can take seconds. */
  private void warmUp() throws Exception {
    String location = "Location: /next";
    String challenge = "WWW-Authenticate: Basic realm=\"test\"";
    RawServer redirect = serve(r -> r.reply(r.number == 1 ? 302 : 200, "", location));
    RawServer login = serve(r -> r.reply(r.number == 1 ? 401 : 200, "", challenge));
    for (String url : List.of(httpsUrl(), redirect.url(), login.url())) {
      ClientDriver.Setup all = new ClientDriver.Setup();
      all.tls = Certificates.TRUSTING;
      all.http2 = true;
      all.followsRedirects = true;
      all.login = url.equals(login.url()) ? new PasswordAuthentication("me", new char[1]) : null;
      driver.open(all).send(post(url).under(Deadline.after(AMPLE))).text();
    }
  }

  static Retrier.Builder quickRetries() {
    return Retrier.builder("test").backoff(ofMillis(10), 1);
  }

  static ClientDriver.Request get(String url) {
    return new ClientDriver.Request("GET", url);
  }

  static ClientDriver.Request post(String url) {
    return new ClientDriver.Request("POST", url).body(5, () -> zeros(5));
  }

  static InputStream zeros(long length) {
    return new InputStream() {
      private long left = length;

      @Override
      public int read() {
        return read(new byte[1], 0, 1) < 0 ? -1 : 0;
      }

      @Override
      public int read(byte[] buffer, int offset, int wanted) {
        int count = (int) Math.min(left, wanted);
        left -= count;
        return count == 0 ? -1 : count;
      }
    };
  }

  String httpUrl() {
    return "http://127.0.0.1:" + WIRE_MOCK.port() + path;
  }

  String httpsUrl() {
    return "https://127.0.0.1:" + WIRE_MOCK.httpsPort() + path;
  }

  int seenByWireMock() {
    return (int)
        WIRE_MOCK.getAllServeEvents().stream()
            .filter(event -> event.getRequest().getUrl().equals(path))
            .count();
  }

  RawServer serve(RawServer.Script<RawServer.Request> script) throws IOException {
    return closedAfterwards(RawServer.onRequest(script));
  }

  RawServer closedAfterwards(RawServer server) {
    servers.add(server);
    return server;
  }

  synchronized ClientDriver.Client client() {
    if (client == null) {
      client = driver.open(setup);
    }
    return client;
  }

  ClientDriver.Reply send(ClientDriver.Request request) throws Exception {
    return send(AMPLE, request);
  }

  ClientDriver.Reply send(Duration budget, ClientDriver.Request request) throws Exception {
    ClientDriver.Client opened = client();
    try (Deadline.Scope scope = Deadline.after(budget, "the test").attach()) {
      return opened.send(request);
    }
  }

  /** Sends the request on a thread of its own, and gives the response's text. */
  Future<String> sendMeanwhile(ClientDriver.Request request) {
    FutureTask<String> call = new FutureTask<>(() -> send(request).text());
    new Thread(call).start();
    return call;
  }

  /**
   * Returns a server to which the client has five idle connections. The script gets what follows.
   */
  RawServer serveWithFivePooled(RawServer.Script<RawServer.Request> script) throws Exception {
    CountDownLatch pooled = new CountDownLatch(5);
    RawServer server =
        serve(
            request -> {
              if (request.number > 5) {
                script.run(request);
                return;
              }
              pooled.countDown();
              pooled.await();
              request.reply(200, "ok");
            });
    List<Future<String>> calls = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      calls.add(sendMeanwhile(get(server.url())));
    }
    for (Future<String> call : calls) {
      call.get();
    }
    return server;
  }

  /** Asserts that the call ends at its deadline, with the client's type, and says who set it. */
  Throwable assertRunsOut(ClientDriver.Request request) {
    client();
    long start = System.nanoTime();
    Throwable failure = catchThrowable(() -> send(SHORT, request));
    assertThat(failure)
        .isInstanceOf(driver.timeoutType())
        .hasMessageContaining("set by the test")
        .hasCauseInstanceOf(DeadlineExceededException.class);
    assertThat(since(start)).isBetween(SHORT, SHORT.plus(MARGIN));
    return failure;
  }

  static Duration since(long start) {
    return Duration.ofNanos(System.nanoTime() - start);
  }

  private static WireMockServer startWireMock() {
    WireMockServer server =
        new WireMockServer(
            options()
                .bindAddress("127.0.0.1")
                .dynamicPort()
                .dynamicHttpsPort()
                .containerThreads(40)
                .keystoreType("PKCS12")
                .keystorePath(Certificates.STORE.toString())
                .keystorePassword(Certificates.PASSWORD)
                .keyManagerPassword(Certificates.PASSWORD));
    server.start();
    return server;
  }
}
