package dev.patience.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.patience.Deadline;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.web.reactive.function.client.WebClientAutoConfiguration;
import org.springframework.boot.autoconfigure.web.servlet.DispatcherServletAutoConfiguration;
import org.springframework.boot.autoconfigure.web.servlet.ServletWebServerFactoryAutoConfiguration;
import org.springframework.boot.autoconfigure.web.servlet.WebMvcAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.HttpServerErrorException;
import org.springframework.web.client.RestTemplate;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The budget bounds the calls that a request waits for, and no others. */
class WebClientInMvcTest {
  private static ConfigurableApplicationContext context;

  @BeforeAll
  static void start() {
    context =
        new SpringApplicationBuilder(App.class)
            .web(WebApplicationType.SERVLET)
            .run(
                "--server.port=0",
                "--server.address=127.0.0.1",
                "--spring.mvc.async.request-timeout=10s",
                "--patience.server.budget=" + Downstream.SLOW_MILLIS / 2 + "ms");
    context.getBean(App.class).call("/ok").block();
  }

  @AfterAll
  static void stop() {
    context.getBean(App.class).server.close();
    context.close();
  }

  @Test
  void aRelayedStreamOutlivesTheBudget() {
    assertThat(get("/relay")).contains("first", "last");
  }

  @Test
  void aBackgroundWriteOutlivesItsRequestAndTellsOfNoDeadline() throws Exception {
    App app = context.getBean(App.class);
    assertThat(get("/forget")).isEqualTo("accepted");
    assertThat(app.written.get(10, TimeUnit.SECONDS)).isEqualTo("ok");
    assertThat(app.server.headers.get(app.server.requests.indexOf("POST /slow")))
        .doesNotContainKey("Request-Timeout-Ms");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/block", "/mono", "/chain", "/list", "/own"})
  void whatTheRequestWaitsForIsCut(String path) {
    assertThatThrownBy(() -> get(path)).isInstanceOf(HttpServerErrorException.GatewayTimeout.class);
  }

  private static String get(String path) {
    String port = context.getEnvironment().getProperty("local.server.port");
    return new RestTemplate().getForObject("http://127.0.0.1:" + port + path, String.class);
  }

  @RestController
  @ImportAutoConfiguration({
    ServletWebServerFactoryAutoConfiguration.class,
    DispatcherServletAutoConfiguration.class,
    WebMvcAutoConfiguration.class,
    WebClientAutoConfiguration.class,
    PatienceAutoConfiguration.class,
    PatienceServerAutoConfiguration.class,
    PatienceClientAutoConfiguration.class
  })
  static class App {
    final Downstream server = new Downstream();
    final CompletableFuture<String> written = new CompletableFuture<>();
    private final WebClient client;

    App(WebClient.Builder builder) throws IOException {
      client = builder.baseUrl(server.url("")).build();
    }

    Mono<String> call(String path) {
      return client.get().uri(path).retrieve().bodyToMono(String.class);
    }

    @GetMapping(path = "/relay", produces = "text/event-stream")
    Flux<String> relay() {
      return client.get().uri("/events").retrieve().bodyToFlux(String.class);
    }

    @GetMapping("/forget")
    String forget() {
      client
          .post()
          .uri("/slow")
          .retrieve()
          .bodyToMono(String.class)
          .retry(0)
          .subscribe(written::complete, written::completeExceptionally);
      return "accepted";
    }

    @GetMapping("/block")
    String block() {
      return call("/hang").block();
    }

    @GetMapping("/mono")
    Mono<String> mono() {
      return call("/hang");
    }

    @GetMapping("/chain")
    Mono<String> chain() {
      return call("/ok").flatMap(first -> call("/hang"));
    }

    @GetMapping("/list")
    Flux<Integer> list() {
      return call("/ok").flatMapMany(first -> call("/hang")).map(String::length);
    }

    @GetMapping("/own")
    CompletableFuture<String> own() {
      CompletableFuture<String> answer = new CompletableFuture<>();
      try (Deadline.Scope scope = ClientApp.within(50)) {
        call("/hang").subscribe(answer::complete, answer::completeExceptionally);
      }
      return answer;
    }
  }
}
