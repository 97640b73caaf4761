package dev.patience.spring;

import static dev.patience.spring.ClientApp.within;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.patience.Deadline;
import dev.patience.DeadlineExceededException;
import dev.patience.Listener;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.web.reactive.function.client.ClientHttpConnectorAutoConfiguration;
import org.springframework.boot.autoconfigure.web.reactive.function.client.WebClientAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.web.reactive.function.client.WebClient;

class WebClientsTest {
  private final Downstream server = new Downstream();
  private final ApplicationContextRunner runner =
      ClientApp.base()
          .withConfiguration(
              AutoConfigurations.of(
                  ClientHttpConnectorAutoConfiguration.class, WebClientAutoConfiguration.class));

  WebClientsTest() throws IOException {}

  @AfterEach
  void stop() {
    server.close();
  }

  private String get(ApplicationContext context, String path) {
    return context
        .getBean(WebClient.Builder.class)
        .build()
        .get()
        .uri(server.url(path))
        .retrieve()
        .bodyToMono(String.class)
        .block();
  }

  @Test
  void bootsBuilderRetriesSendsTheHeaderAndIsBounded() {
    runner.run(
        context -> {
          try (Deadline.Scope scope = within(60_000)) {
            assertThat(get(context, "/blip")).isEqualTo("ok");
          }
          assertThat(server.headers)
              .hasSize(2)
              .allMatch(sent -> sent.containsKey("Request-Timeout-Ms"));
          try (Deadline.Scope scope = within(400)) {
            assertThatThrownBy(() -> get(context, "/hang"))
                .hasStackTraceContaining(DeadlineExceededException.class.getName());
          }
        });
  }

  @Test
  void observingReportsALateCallAndRetriesNothing() {
    List<String> heard = new CopyOnWriteArrayList<>();
    Listener listener =
        new Listener() {
          @Override
          public void wouldHaveCut(String name, Duration over) {
            heard.add(name);
          }
        };
    runner
        .withPropertyValues("patience.observe-only=true")
        .run(
            context -> {
              try (Deadline.Scope scope =
                  Deadline.after(Duration.ZERO).observedOnly(listener).attach()) {
                assertThatThrownBy(() -> get(context, "/blip")).hasMessageContaining("503");
              }
              assertThat(heard).containsExactly("http");
            });
  }
}
