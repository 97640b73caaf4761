package dev.patience.http;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.patience.Deadline;
import dev.patience.DeadlineExceededException;
import dev.patience.Listener;
import dev.patience.Retrier;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What every server's filter must do. A row is a subclass that starts its server. */
@Execution(ExecutionMode.CONCURRENT)
public abstract class ServerContract {
  protected static final ServerPolicy INTERNAL = ServerPolicy.internal(ofSeconds(300));

  protected final List<AutoCloseable> open = new ArrayList<>();
  private final AtomicReference<Deadline> seen = new AtomicReference<>();

  /** Starts a server on 127.0.0.1, with the filter before the handler on every path. */
  protected abstract Server start(ServerPolicy policy, Handler handler) throws Exception;

  /** A running server. */
  public interface Server extends AutoCloseable {
    int port();

    static Server running(int port, AutoCloseable stop) {
      return new Server() {
        @Override
        public int port() {
          return port;
        }

        @Override
        public void close() throws Exception {
          stop.close();
        }
      };
    }
  }

  /** An application's handler. It returns the status to answer with. */
  public interface Handler {
    int handle() throws Exception;
  }

  @AfterEach
  void closeServers() throws Exception {
    for (AutoCloseable server : open) {
      server.close();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Request-Timeout-Ms: 20000 | 20 s",
        "REQUEST-TIMEOUT-MS:   20000 | 20 s",
        "Request-Timeout-Ms: 50000;request-timeout-ms: 20000 | 20 s",
        "Request-Timeout-Ms: 50000 , soon,20000 | 20 s",
        "Grpc-Timeout: 20000000u | 20 s",
        "x-envoy-expected-rq-timeout-ms: 20000;grpc-timeout: 1M | 20 s",
        "x-envoy-expected-rq-timeout-ms: 0 | 300 s",
        "Request-Timeout-Ms: 900000 | 300 s",
        "Request-Timeout-Ms: 99999999999999999999999 | 300 s",
        "Request-Timeout-Ms: -1 | 300 s",
        "GRPC-TIMEOUT:\t 20S \t | 20 s",
        "grpc-timeout: 1M;Grpc-Timeout: 20000m | 20 s",
        "grpc-timeout: 1H, never ,20S | 20 s",
        "grpc-timeout: 99999999H | 300 s",
        "grpc-timeout: 99999999999999999999999S | 300 s",
        "grpc-timeout: -5S;grpc-timeout: S;grpc-timeout: 5 seconds | 300 s",
        "X-Envoy-Expected-Rq-Timeout-Ms:   20000  ;Request-Timeout-Ms: 50000 | 20 s",
        "x-envoy-expected-rq-timeout-ms: 0;X-ENVOY-EXPECTED-RQ-TIMEOUT-MS: 50000, 20000 | 20 s",
        "x-envoy-expected-rq-timeout-ms: 0;Request-Timeout-Ms: 20000 | 20 s",
        "x-envoy-expected-rq-timeout-ms: 18446744073709551616 | 300 s",
        "x-envoy-expected-rq-timeout-ms: -1;x-envoy-expected-rq-timeout-ms: soon | 300 s",
        "x-envoy-upstream-rq-timeout-ms: 20000 | 300 s",
        "Request-Timeout-Ms:;grpc-timeout: 5 | 300 s"
      })
  void takesTheShortestOfTheBudgetAndTheHeaders(String headers, String budget) throws Exception {
    int port = serve(INTERNAL.reserve(Duration.ZERO), this::noteDeadline);
    assertThat(call(port, "/panel?key=secret", headers.split(";"))).startsWith("http/1.1 200");
    assertThat(seen.get().toString()).startsWith("the " + budget).endsWith("for GET /panel");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"Request-Timeout-Ms: 0", "Request-Timeout-Ms: 20000, 0", "grpc-timeout: 0m"})
  void aRequestThatArrivesExpiredGets504AndNoWork(String header) throws Exception {
    assertThat(call(serve(INTERNAL, this::noteDeadline), "/", header)).startsWith("http/1.1 504");
    assertThat(seen).hasValue(null);
  }

  @Test
  void theEdgeObeysNoHeader() throws Exception {
    int port = serve(ServerPolicy.edge(ofSeconds(300)), this::noteDeadline);
    call(
        port,
        "/",
        "Request-Timeout-Ms: 0",
        "grpc-timeout: 1n",
        "x-envoy-expected-rq-timeout-ms: 1");
    assertThat(seen.get().remaining()).isGreaterThan(ofSeconds(200));
    call(
        port,
        "/",
        "Request-Timeout-Ms: 900000",
        "grpc-timeout: 1H",
        "x-envoy-expected-rq-timeout-ms: 900000");
    assertThat(seen.get().remaining()).isBetween(ofSeconds(200), ofSeconds(300));
  }

  @Test
  void obeysOnlyTrustedRequests() throws Exception {
    ServerPolicy policy =
        INTERNAL.trusting(
            r -> r.remoteAddress().isLoopbackAddress() && !r.headers("mesh").isEmpty());
    int port = serve(policy, () -> 200);
    assertThat(call(port, "/", "Request-Timeout-Ms: 0")).startsWith("http/1.1 200");
    assertThat(call(port, "/", "Request-Timeout-Ms: 0", "Mesh: 1")).startsWith("http/1.1 504");
  }

  @Test
  void aPathWithNoBudgetInheritsNoDeadline() throws Exception {
    int port = serve(INTERNAL.noBudget("/live feed"), this::noteDeadline);
    call(port, "/other");
    assertThat(seen.get().isBounded()).isTrue();
    call(port, "/live%20feed/7");
    assertThat(seen.get().isBounded()).isFalse();
  }

  @Test
  void aFailureForLackOfTimeThatEscapesGets504() throws Exception {
    Handler outOfTime =
        () -> {
          throw new IOException(new DeadlineExceededException(Deadline.current(), null));
        };
    assertThat(call(serve(INTERNAL, outOfTime), "/"))
        .startsWith("http/1.1 504")
        .doesNotContain("do-not-retry");
  }

  @ParameterizedTest
  @CsvSource({"503, true", "500, true", "200, false"})
  void onlyAnErrorAfterSpentRetriesSaysDoNotRetry(int status, boolean says) throws Exception {
    AtomicBoolean first = new AtomicBoolean(true);
    Handler handler =
        () -> {
          if (first.getAndSet(false)) {
            Runnable work = () -> catchThrowable(ServerContract::spendRetries);
            CompletableFuture.runAsync(Deadline.current().wrapRunnable(work)).get();
          }
          return status;
        };
    int port = serve(ServerPolicy.internal(), handler);
    String answer = call(port, "/");
    assertThat(answer).startsWith("http/1.1 " + status);
    assertThat(answer.contains("do-not-retry: attempts-exhausted")).isEqualTo(says);
    assertThat(call(port, "/")).doesNotContain("do-not-retry");
  }

  @Test
  void spentRetriesThatEscapeGet500AndDoNotRetry() throws Exception {
    assertThat(call(serve(INTERNAL, ServerContract::spendRetries), "/"))
        .startsWith("http/1.1 500")
        .contains("do-not-retry: attempts-exhausted");
  }

  @Test
  void observingChangesNoAnswerAndReportsARequestThatWouldHaveBeenCut() throws Exception {
    List<String> overdue = new CopyOnWriteArrayList<>();
    Listener listener =
        new Listener() {
          @Override
          public void wouldHaveCut(String name, Duration overrun) {
            overdue.add(name);
          }
        };
    Handler failing =
        () -> {
          noteDeadline();
          assertThatThrownBy(ServerContract::spendRetries).isInstanceOf(IOException.class);
          return 503;
        };
    int port = serve(INTERNAL.observeOnly(listener), failing);
    assertThat(call(port, "/")).startsWith("http/1.1 503").doesNotContain("do-not-retry");
    assertThat(call(port, "/", "Request-Timeout-Ms: 0")).startsWith("http/1.1 503");
    assertThat(seen.get().isBounded()).isFalse();
    await().untilAsserted(() -> assertThat(overdue).containsExactly("server"));
  }

  private static Retrier quickRetries() {
    return Retrier.builder("test").backoff(ofMillis(100), 1).build();
  }

  protected static int spendRetries() throws IOException {
    return quickRetries()
        .call(
            attempt -> {
              throw new IOException("down");
            });
  }

  /** For servers that give each request to an executor. */
  protected void checkThatQueuedTimeCounts(QueuedServer queued) throws Exception {
    Executor late =
        CompletableFuture.delayedExecutor(
            500, TimeUnit.MILLISECONDS, task -> new Thread(task).start());
    Server server = queued.start(RequestQueue.timing(late), this::noteDeadline);
    open.add(server);
    assertThat(call(server.port(), "/", "Request-Timeout-Ms: 400")).startsWith("http/1.1 504");
    assertThat(seen).hasValue(null);
    assertThat(call(server.port(), "/", "Request-Timeout-Ms: 60000")).startsWith("http/1.1 200");
  }

  /** Starts a server with the {@link #INTERNAL} policy, on those workers. */
  protected interface QueuedServer {
    Server start(Executor workers, Handler handler) throws Exception;
  }

  private int noteDeadline() {
    seen.set(Deadline.current());
    return 200;
  }

  private int serve(ServerPolicy policy, Handler handler) throws Exception {
    Server server = start(policy, handler);
    open.add(server);
    return server.port();
  }

  /** Sends the headers exactly as given, and returns the answer in lower case. */
  protected static String call(int port, String path, String... headers) throws IOException {
    StringBuilder request = new StringBuilder("GET " + path + " HTTP/1.1\r\nHost: 127.0.0.1\r\n");
    Stream.of(headers).forEach(header -> request.append(header).append("\r\n"));
    request.append("Connection: close\r\n\r\n");
    try (Socket socket = new Socket("127.0.0.1", port)) {
      socket.getOutputStream().write(request.toString().getBytes(StandardCharsets.UTF_8));
      byte[] answer = socket.getInputStream().readAllBytes();
      return new String(answer, StandardCharsets.UTF_8).toLowerCase(Locale.ROOT);
    }
  }
}
