package dev.patience.manual;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariConfig;
import dev.patience.Retrier;
import dev.patience.http.ClientPolicy;
import dev.patience.http.jdk.DeadlineHttpClient;
import dev.patience.jdbc.DeadlineDataSource;
import dev.patience.jdbc.hikari.DeadlineHikari;
import dev.patience.micrometer.PatienceMetrics;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import org.junit.jupiter.api.Test;

class MonitoringTest {
  @Test
  void oneInstanceMetersARetrierAPoolAndAClient() throws Exception {
    MeterRegistry registry = new SimpleMeterRegistry();
    HikariConfig config = H2Pool.config();
    HttpClient client = HttpClient.newHttpClient();

    PatienceMetrics metrics = new PatienceMetrics();
    metrics.bindTo(registry);

    Retrier retrier = Retrier.builder("rates").listener(metrics).build();
    DeadlineDataSource db = DeadlineHikari.builder(config).name("orders").listener(metrics).build();
    HttpClient http = DeadlineHttpClient.wrap(client, ClientPolicy.defaults().listener(metrics));

    try (db;
        Downstream downstream = new Downstream()) {
      retrier.call(attempt -> "1.25");
      db.getConnection().close();
      http.send(
          HttpRequest.newBuilder(URI.create(downstream.url)).build(), BodyHandlers.discarding());
    }
    assertThat(registry.get("patience.calls").tag("outcome", "succeeded").timers())
        .filteredOn(timer -> timer.count() == 1)
        .map(timer -> timer.getId().getTag("name"))
        .containsExactlyInAnyOrder("rates", "orders", "http");
  }
}
