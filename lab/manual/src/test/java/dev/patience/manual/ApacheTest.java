package dev.patience.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.patience.Deadline;
import dev.patience.http.apache4.DeadlineApache4;
import java.io.IOException;
import java.time.Duration;
import org.apache.http.client.methods.CloseableHttpResponse;
import org.apache.http.client.methods.HttpGet;
import org.apache.http.client.protocol.HttpClientContext;
import org.apache.http.impl.client.CloseableHttpClient;
import org.apache.http.impl.client.HttpClients;
import org.apache.http.util.EntityUtils;
import org.junit.jupiter.api.Test;

class ApacheTest extends ClientFixture {
  @Test
  void theAttachedDeadlineReachesTheServer() throws IOException {
    assertThat(panel()).isEqualTo("1.25");
    assertThat(downstream.budgets).containsExactly("3000");
  }

  @Test
  void theContextCarriesADeadline() throws IOException {
    HttpGet request = new HttpGet(url);
    Deadline deadline = Deadline.after(Duration.ofSeconds(20));

    try (CloseableHttpClient client = DeadlineApache4.build(HttpClients.custom())) {
      client.execute(request, DeadlineApache4.withDeadline(HttpClientContext.create(), deadline));
    }

    assertThat(downstream.budgets).containsExactly("20000");
  }

  private String panel() throws IOException {
    CloseableHttpClient client = DeadlineApache4.build(HttpClients.custom());

    try (Deadline.Scope scope = Deadline.after(Duration.ofSeconds(3), "GET /panel").attach();
        CloseableHttpResponse response = client.execute(new HttpGet(url))) {
      return EntityUtils.toString(response.getEntity());
    } finally {
      client.close();
    }
  }
}
