package dev.patience.spring;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.patience.Deadline;
import dev.patience.Listener;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.catalina.connector.Connector;
import org.apache.tomcat.util.threads.ThreadPoolExecutor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.web.embedded.EmbeddedWebServerFactoryCustomizerAutoConfiguration;
import org.springframework.boot.autoconfigure.web.servlet.DispatcherServletAutoConfiguration;
import org.springframework.boot.autoconfigure.web.servlet.ServletWebServerFactoryAutoConfiguration;
import org.springframework.boot.autoconfigure.web.servlet.WebMvcAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.boot.web.embedded.tomcat.TomcatConnectorCustomizer;
import org.springframework.boot.web.embedded.tomcat.TomcatWebServer;
import org.springframework.boot.web.server.PortInUseException;
import org.springframework.boot.web.servlet.context.ServletWebServerApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.async.DeferredResult;

/** A real Tomcat with one worker, which a test holds while another request waits. */
class TomcatQueueTest {
  private static final String BRIEF_BUDGET = "--patience.server.budget=300ms";
  private static final long WAIT_MILLIS = 1000;

  @Test
  @ExtendWith(OutputCaptureExtension.class)
  void aRequestWhoseTimeRanOutInTheQueueIsA504AndDoesNotRun(CapturedOutput output)
      throws Exception {
    try (Server server = new Server(BRIEF_BUDGET)) {
      assertThat(server.afterAWait("/left")).startsWith("HTTP/1.1 504");
      assertThat(server.app.timesLeft).isEmpty();
    }
    assertThat(output)
        .containsPattern("GET /left \\(less \\d{4,} ms in the queue\\), too late to run");
  }

  @Test
  void theWaitCountsOnlyAgainstTheFirstOfPipelinedRequests() throws Exception {
    try (Server server = new Server()) {
      server.afterAWait("/left", "/left");
      assertThat(server.app.timesLeft).hasSize(2);
      assertThat(server.app.lost(0)).isGreaterThanOrEqualTo(WAIT_MILLIS);
      assertThat(server.app.lost(1)).isLessThan(WAIT_MILLIS);
    }
  }

  @Test
  void theWaitOfAnAsyncAnswerDoesNotCountAgainstTheConnectionsNextRequest() throws Exception {
    try (Server server = new Server();
        Socket caller = server.send("/later", "/left")) {
      await().until(() -> server.app.later.peek() != null);
      server.whileHeld(() -> server.app.later.remove().setResult("late"));

      assertThat(answersOn(caller)).contains("late", "left");
      assertThat(server.app.lost(0)).isLessThan(WAIT_MILLIS);
    }
  }

  @Test
  void theWaitOfAnHttp2StreamCounts() throws Exception {
    try (Server server = new Server("--server.http2.enabled=true")) {
      HttpClient client = HttpClient.newHttpClient();
      String base = "http://127.0.0.1:" + server.context.getWebServer().getPort();
      Function<String, CompletableFuture<HttpResponse<String>>> get =
          path ->
              client.sendAsync(
                  HttpRequest.newBuilder(URI.create(base + path)).build(), BodyHandlers.ofString());
      assertThat(get.apply("/thread").get().version()).isEqualTo(HttpClient.Version.HTTP_2);

      // One task reads the stream's headers, and queues another behind the second holder.
      try (Socket first = server.send("/hold")) {
        await().until(server.app.gate::hasQueuedThreads);
        CompletableFuture<HttpResponse<String>> answer = get.apply("/left");
        await().until(() -> server.pool().getQueue().size() >= 1);
        try (Socket second = server.send("/hold")) {
          await().until(() -> server.pool().getQueue().size() >= 2);
          server.app.gate.release();
          assertThat(answersOn(first)).contains("held");
          await().until(server.app.gate::hasQueuedThreads);
          Thread.sleep(WAIT_MILLIS);
          server.app.gate.release();
          assertThat(answersOn(second) + answer.get().body()).contains("held", "left");
        }
      }
      assertThat(server.app.lost(0)).isGreaterThanOrEqualTo(WAIT_MILLIS);
    }
  }

  @Test
  void observingReportsTheWaitAndCutsNothing() throws Exception {
    try (Server server = new Server(BRIEF_BUDGET, "--patience.observe-only=true")) {
      assertThat(server.afterAWait("/left")).startsWith("HTTP/1.1 200");
      await().until(() -> server.app.overruns.contains("server"));
    }
  }

  @Test
  void switchedOffItLeavesTomcatsOwnPool() {
    try (Server server = new Server("--patience.enabled=false")) {
      assertThat(server.pool()).isExactlyInstanceOf(ThreadPoolExecutor.class);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void settingsAndNamesAreThoseOfTomcatsOwnPool(boolean enabled) throws Exception {
    try (Server server =
            new Server(
                "--patience.enabled=" + enabled,
                "--server.tomcat.threads.max=7",
                "--server.tomcat.threads.min-spare=3");
        Socket caller = server.send("/thread")) {
      assertThat(answersOn(caller)).containsPattern("http-nio-127.0.0.1-auto-\\d+-exec-[1-4] true");
      assertThat(server.connector().getProperty("maxThreads")).isEqualTo(7);
      assertThat(server.connector().getProperty("minSpareThreads")).isEqualTo(3);
      assertThat(server.pool().getCorePoolSize()).isEqualTo(3);
      assertThat(server.pool().getMaximumPoolSize()).isEqualTo(7);
      server.connector().setProperty("maxThreads", "9");
      assertThat(server.pool().getMaximumPoolSize()).isEqualTo(9);
    }
  }

  @Test
  void thePoolGrowsToItsMaximumBeforeARequestWaits() throws Exception {
    try (Server server = new Server("--server.tomcat.threads.max=2");
        Socket first = server.send("/hold")) {
      await().until(server.app.gate::hasQueuedThreads);
      try (Socket second = server.send("/left")) {
        assertThat(answersOn(second)).contains("left");
      }
      server.app.gate.release();
      assertThat(answersOn(first)).contains("held");
    }
  }

  @Test
  void aGracefulShutdownLetsARequestFinishAndLeavesNoWorker() throws Exception {
    try (Server server = new Server("--server.shutdown=graceful");
        Socket caller = server.send("/hold")) {
      ThreadPoolExecutor pool = server.pool();
      await().until(server.app.gate::hasQueuedThreads);
      CompletableFuture<Void> closed = CompletableFuture.runAsync(server.context::close);
      await().until(() -> hasThread("tomcat-shutdown"));
      server.app.gate.release();

      assertThat(answersOn(caller)).startsWith("HTTP/1.1 200");
      closed.join();
      await().until(pool::isTerminated);
    }
  }

  @Test
  void aPortThatIsTakenLeavesNoWorker() throws Exception {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      assertThatThrownBy(() -> new Server("--server.port=" + taken.getLocalPort()))
          .hasCauseInstanceOf(PortInUseException.class);
      await().until(() -> !hasThread(taken.getLocalPort() + "-exec-"));
    }
  }

  @Test
  void theUsersOwnExecutorIsKeptAndNotShutDown() throws Exception {
    ExecutorService own = Executors.newSingleThreadExecutor(task -> new Thread(task, "mine"));
    try {
      try (Server server =
              new Server(connector -> connector.getProtocolHandler().setExecutor(own));
          Socket caller = server.send("/thread")) {
        assertThat(answersOn(caller)).contains("mine");
      }
      assertThat(own.isShutdown()).isFalse();
    } finally {
      own.shutdown();
    }
  }

  private static boolean hasThread(String name) {
    return Thread.getAllStackTraces().keySet().stream()
        .anyMatch(thread -> thread.getName().contains(name));
  }

  private static String answersOn(Socket caller) throws IOException {
    return new String(caller.getInputStream().readAllBytes(), US_ASCII);
  }

  private static final class Server implements AutoCloseable {
    final ServletWebServerApplicationContext context;
    final App app;

    Server(String... settings) {
      this(connector -> {}, settings);
    }

    Server(TomcatConnectorCustomizer users, String... settings) {
      context =
          (ServletWebServerApplicationContext)
              new SpringApplicationBuilder(App.class)
                  .web(WebApplicationType.SERVLET)
                  .initializers(
                      (GenericApplicationContext beans) ->
                          beans.registerBean(TomcatConnectorCustomizer.class, () -> users))
                  .properties(
                      "server.port=0",
                      "server.address=127.0.0.1",
                      "server.tomcat.threads.max=1",
                      "server.tomcat.threads.min-spare=1",
                      "patience.server.budget=" + App.BUDGET.toSeconds() + "s",
                      "patience.server.reserve=0s",
                      "patience.server.no-budget=/hold")
                  .run(settings);
      app = context.getBean(App.class);
    }

    Connector connector() {
      return ((TomcatWebServer) context.getWebServer()).getTomcat().getConnector();
    }

    ThreadPoolExecutor pool() {
      return (ThreadPoolExecutor) connector().getProtocolHandler().getExecutor();
    }

    /** Writes the requests at once, on one connection that the last of them closes. */
    Socket send(String... paths) throws IOException {
      Socket caller = new Socket("127.0.0.1", context.getWebServer().getPort());
      caller.setSoTimeout(60_000);
      Stream<String> heads = Stream.of(paths).map(path -> "GET " + path + " HTTP/1.1\r\nHost: a");
      String requests = String.join("\r\n\r\n", heads.toArray(String[]::new));
      caller
          .getOutputStream()
          .write((requests + "\r\nConnection: close\r\n\r\n").getBytes(US_ASCII));
      return caller;
    }

    String afterAWait(String... paths) throws Exception {
      try (Socket caller = whileHeld(() -> send(paths))) {
        return answersOn(caller);
      }
    }

    <T> T whileHeld(Callable<T> enqueue) throws Exception {
      try (Socket holder = send("/hold")) {
        await().until(app.gate::hasQueuedThreads);
        T result = enqueue.call();
        await().until(() -> !pool().getQueue().isEmpty());
        Thread.sleep(WAIT_MILLIS);
        app.gate.release();
        assertThat(answersOn(holder)).contains("held");
        return result;
      }
    }

    @Override
    public void close() {
      context.close();
    }
  }

  @RestController
  @ImportAutoConfiguration({
    ServletWebServerFactoryAutoConfiguration.class,
    EmbeddedWebServerFactoryCustomizerAutoConfiguration.class,
    DispatcherServletAutoConfiguration.class,
    WebMvcAutoConfiguration.class,
    PatienceAutoConfiguration.class,
    PatienceServerAutoConfiguration.class
  })
  static class App implements Listener {
    static final Duration BUDGET = Duration.ofSeconds(60);

    final Semaphore gate = new Semaphore(0);
    final List<Duration> timesLeft = new CopyOnWriteArrayList<>();
    final List<String> overruns = new CopyOnWriteArrayList<>();
    final BlockingQueue<DeferredResult<String>> later = new LinkedBlockingQueue<>();

    /** How much of its budget a request to {@code /left} had lost when its handler began. */
    long lost(int request) {
      return BUDGET.minus(timesLeft.get(request)).toMillis();
    }

    @Override
    public void wouldHaveCut(String name, Duration overrun) {
      overruns.add(name);
    }

    @GetMapping("/hold")
    String hold() throws InterruptedException {
      gate.acquire();
      return "held";
    }

    @GetMapping("/left")
    String left() {
      timesLeft.add(Deadline.current().remaining());
      return "left";
    }

    @GetMapping("/later")
    DeferredResult<String> later() {
      DeferredResult<String> answer = new DeferredResult<>();
      later.add(answer);
      return answer;
    }

    @GetMapping("/thread")
    String thread() {
      return Thread.currentThread().getName() + " " + Thread.currentThread().isDaemon();
    }
  }
}
