package dev.patience.spring;

import static dev.patience.spring.ClientApp.within;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.patience.Deadline;
import dev.patience.DeadlineExceededException;
import dev.patience.Listener;
import dev.patience.Retrier;
import dev.patience.http.ClientPolicy;
import dev.patience.http.webclient.DeadlineWebClient;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.web.reactive.function.client.ClientHttpConnectorAutoConfiguration;
import org.springframework.boot.autoconfigure.web.reactive.function.client.WebClientAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.web.reactive.function.client.ClientRequest;
import org.springframework.web.reactive.function.client.ExchangeFilterFunction;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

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
    return get(context.getBean(WebClient.Builder.class), path);
  }

  private String get(WebClient.Builder builder, String path) {
    return builder.build().get().uri(server.url(path)).retrieve().bodyToMono(String.class).block();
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

  @Test
  void theUsersFiltersRunOnceAboveTheRetriesAndKeepTheDeadlineOnAnyThread() {
    AtomicInteger runs = new AtomicInteger();
    ExchangeFilterFunction rebuilding =
        (request, next) -> {
          runs.incrementAndGet();
          return Mono.delay(Duration.ofMillis(1))
              .flatMap(
                  tick ->
                      next.exchange(ClientRequest.create(request.method(), request.url()).build()));
        };
    runner.run(
        context -> {
          WebClient client = context.getBean(WebClient.Builder.class).filter(rebuilding).build();
          try (Deadline.Scope scope = within(60_000)) {
            assertThat(get(client.mutate().filter(rebuilding), "/blip")).isEqualTo("ok");
          }
          assertThat(runs).hasValue(2);
          assertThat(server.headers)
              .hasSize(2)
              .allMatch(sent -> sent.containsKey("Request-Timeout-Ms"));
        });
  }

  @Test
  void theUsersOwnDeadlineFilterWins() {
    ClientPolicy once =
        ClientPolicy.defaults().retrier(Retrier.builder("once").maxAttempts(1).build());
    runner.run(
        context -> {
          WebClient.Builder builder =
              context.getBean(WebClient.Builder.class).filter(DeadlineWebClient.filter(once));
          assertThatThrownBy(() -> get(builder, "/busy")).hasMessageContaining("503");
          assertThat(server.requests).hasSize(1);
        });
  }
}
