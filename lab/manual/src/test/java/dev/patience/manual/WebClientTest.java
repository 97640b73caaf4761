package dev.patience.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.patience.Deadline;
import dev.patience.http.webclient.DeadlineWebClient;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

class WebClientTest extends ClientFixture {
  @Test
  void theContextCarriesTheDeadlineToACallThatStartsOnReactorsThread() {
    String id = "ann";

    try (Deadline.Scope scope = Deadline.after(Duration.ofSeconds(3)).attach()) {
      findUser(id)
          .flatMap(this::findOrders)
          .contextWrite(DeadlineWebClient.under(Deadline.current()))
          .block();
    }

    assertThat(downstream.budgets).containsExactly("3000", "3000");
  }

  private Mono<String> findUser(String id) {
    return get("/users/" + id);
  }

  private Mono<String> findOrders(String user) {
    return get("/orders/" + user);
  }

  private Mono<String> get(String path) {
    WebClient client = WebClient.builder().filter(DeadlineWebClient.filter()).build();

    return client.get().uri(url + path).retrieve().bodyToMono(String.class);
  }
}
