package dev.patience.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.patience.Deadline;
import dev.patience.http.jdk.DeadlineHttpClient;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class JdkClientTest extends ClientFixture {
  @Test
  void theAttachedAndTheExplicitDeadlineReachTheServer() throws Exception {
    downstream.warmUp(); // Before Java 16 the JDK's own timer, on real time, ends a request too.
    HttpRequest request = HttpRequest.newBuilder(URI.create(url)).build();
    Deadline deadline = Deadline.after(Duration.ofSeconds(20));

    DeadlineHttpClient client = DeadlineHttpClient.wrap(HttpClient.newHttpClient());

    try (Deadline.Scope scope = Deadline.after(Duration.ofSeconds(3), "GET /panel").attach()) {
      client.send(request, BodyHandlers.ofString());
    }
    client.sendAsync(deadline, request, BodyHandlers.ofString());

    await().untilAsserted(() -> assertThat(downstream.budgets).containsExactly("3000", "20000"));
  }
}
