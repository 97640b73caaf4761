package dev.patience.manual;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import com.zaxxer.hikari.HikariConfig;
import dev.patience.Deadline;
import dev.patience.KeepWarm;
import dev.patience.Listener;
import dev.patience.http.jdk.DeadlineHttpClient;
import dev.patience.jdbc.DeadlineDataSource;
import dev.patience.jdbc.hikari.DeadlineHikari;
import dev.patience.rig.FaultProxy;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeepWarmTest {
  private final BlockingQueue<Boolean> health = new LinkedBlockingQueue<>();
  private final Listener listener =
      new Listener() {
        @Override
        public void healthChanged(String name, boolean up) {
          health.add(up);
        }
      };

  @Test
  void aDataSourceIsProbedAtOnceAndOnRequest() throws Exception {
    HikariConfig config = H2Pool.config();

    DeadlineDataSource db =
        DeadlineHikari.builder(config).keepWarm(Duration.ofMinutes(3)).listener(listener).build();

    try (db) {
      assertThat(health.poll(30, SECONDS)).isTrue();
      db.checkHealth(Deadline.after(Duration.ofSeconds(2)));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {200, 500})
  void aPingTellsTheHealthAndLeavesItsConnectionToTheFirstVisitor(int answer) throws Exception {
    HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.getRequestBody().readAllBytes();
          exchange.sendResponseHeaders(answer, -1);
          exchange.close();
        });
    server.start();
    try (FaultProxy proxy = FaultProxy.to(server.getAddress().getPort())) {
      URI uri = URI.create("http://127.0.0.1:" + proxy.port());
      HttpClient http = DeadlineHttpClient.wrap(HttpClient.newHttpClient());

      HttpRequest ping = HttpRequest.newBuilder(uri).build();
      KeepWarm.Check check =
          () -> {
            int status = http.send(ping, BodyHandlers.discarding()).statusCode();
            if (status != 200) {
              throw new IOException("HTTP " + status);
            }
          };
      KeepWarm warm =
          KeepWarm.builder("rates", check).every(Duration.ofSeconds(30)).listener(listener).start();

      try (warm) {
        assertThat(health.poll(30, SECONDS)).isEqualTo(answer == 200);
        http.send(ping, BodyHandlers.discarding());
        assertThat(proxy.connections()).hasSize(1);
      }
    } finally {
      server.stop(0);
    }
  }
}
