package dev.patience.example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.patience.Deadline;
import io.micrometer.core.instrument.MeterRegistry;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class ExampleTest {
  private static RunningExample app;

  @BeforeAll
  static void start() {
    app =
        new RunningExample(
            "patience.server.paths[0].path=/short",
            "patience.server.paths[0].budget=500ms",
            "patience.datasource.keep-warm=1h",
            "patience.audit.fail=true",
            "spring.datasource.hikari.maximum-pool-size=3",
            "server.tomcat.threads.max=17",
            "server.tomcat.mbeanregistry.enabled=true",
            "management.endpoints.web.exposure.include=*");
  }

  @AfterAll
  static void stop() {
    app.close();
  }

  @Test
  void theAuditListsThePoolAndTheClients(CapturedOutput output) {
    assertThat(output)
        .containsPattern("dataSource +30 s +fits")
        .containsPattern("patienceHttpClients +30 s +fits");
  }

  @Test
  void flywayAndJpaWorkAsBefore() throws Exception {
    assertThat(app.get("/notes/first").body()).contains("Hello");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pool", "transaction", "callable", "task", "awaited"})
  void runningOutOfTimeIsBootsOwn504(String path) throws Exception {
    HttpResponse<String> response = app.get("/short/" + path);

    assertThat(response.statusCode()).isEqualTo(504);
    assertThat(response.body()).contains("\"error\":\"Gateway Timeout\"");
    assertThat(notes().countByText("half")).isZero();
    await()
        .until(
            () ->
                !meters()
                    .find("http.server.requests")
                    .tags("uri", "/short/" + path, "status", "504")
                    .timers()
                    .isEmpty());
  }

  @Test
  void theUsersExceptionHandlerWins() throws Exception {
    assertThat(app.get("/short/handled").body()).isEqualTo("mine");
  }

  @ParameterizedTest
  @ValueSource(strings = {"stream", "events"})
  void aStreamOutlivesTheBudget(String path) throws Exception {
    assertThat(app.get("/short/" + path).body()).contains("done");
  }

  @Test
  void aWebSocketOutlivesTheBudget() throws Exception {
    CompletableFuture<String> heard = new CompletableFuture<>();
    WebSocket socket =
        app.http
            .newWebSocketBuilder()
            .buildAsync(
                app.uri("ws", "/short/socket"),
                new WebSocket.Listener() {
                  @Override
                  public CompletionStage<?> onText(
                      WebSocket from, CharSequence text, boolean last) {
                    heard.complete(text.toString());
                    return null;
                  }
                })
            .get();

    assertThat(heard.get(20, TimeUnit.SECONDS)).isEqualTo("done");
    socket.abort();
  }

  @Test
  void aBackgroundWriteOutlivesItsRequest() throws Exception {
    assertThat(app.get("/short/background").statusCode()).isEqualTo(200);
    await().until(() -> notes().countByText("background") == 1);
  }

  @Test
  void aTransactionThatMeetsABlipRunsAndCommitsOnce() {
    await().until(() -> pool().getHikariPoolMXBean().getIdleConnections() == 3);
    int before = app.proxy.connections().size();
    app.proxy.silent(Duration.ofMillis(200));
    pool().getHikariPoolMXBean().softEvictConnections();
    AtomicInteger runs = new AtomicInteger();

    app.context.getBean(Extras.Work.class).write(runs);

    assertThat(app.proxy.connections().size()).isGreaterThan(before + 1);
    assertThat(runs).hasValue(1);
    assertThat(notes().countByText("blip")).isEqualTo(1);
  }

  @Test
  void thePoolKeepsItsSettingsAndMetricsBesideOurs() throws Exception {
    app.get("/notes/first");

    assertThat(meters().get("hikaricp.connections.max").gauge().value()).isEqualTo(3);
    assertThat(meters().get("jdbc.connections.max").gauge().value()).isEqualTo(3);
    assertThat(meters().get("hikaricp.connections.acquire").timer().count()).isPositive();
    assertThat(
            meters()
                .get("patience.calls")
                .tags("name", "dataSource", "outcome", "succeeded")
                .timer()
                .count())
        .isPositive();
    assertThat(meters().get("patience.health").gauge().value()).isEqualTo(1);
    assertThat(app.get("/actuator/configprops").body())
        .contains("\"maximumPoolSize\":3")
        .doesNotContain("Cannot serialize");
  }

  @Test
  void tomcatKeepsItsThreadMetrics() {
    assertThat(meters().get("tomcat.threads.config.max").gauge().value()).isEqualTo(17);
    assertThat(meters().get("tomcat.threads.current").gauge().value()).isBetween(10.0, 17.0);
    assertThat(meters().get("tomcat.threads.busy").gauge().value()).isNotNegative();
  }

  @Test
  void aSilentDatabaseIsDownInTimeAndThenRecovers() throws Exception {
    assertThat(app.get("/actuator/health").body()).contains("UP");
    app.proxy.silent();
    app.proxy.killLinks();
    try {
      Deadline wideMargin = Deadline.after(Duration.ofSeconds(5));
      assertThat(app.get("/actuator/health").body()).contains("DOWN");
      assertThat(wideMargin.isExpired()).isFalse();
      assertThat(app.get("/short/pool").statusCode()).isEqualTo(504);
    } finally {
      app.proxy.heal();
      app.proxy.resetLinks();
      pool().getHikariPoolMXBean().softEvictConnections();
    }
    await().until(() -> app.get("/actuator/health").body().contains("UP"));
  }

  private static Notes notes() {
    return app.context.getBean(Notes.class);
  }

  private static HikariDataSource pool() {
    return app.context.getBean(HikariDataSource.class);
  }

  private static MeterRegistry meters() {
    return app.context.getBean(MeterRegistry.class);
  }
}
