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
import org.springframework.http.ResponseEntity;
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

  @ParameterizedTest
  @ValueSource(strings = {"/relay", "/relay/entity", "/relay/later", "/relay/json"})
  void aRelayedStreamOutlivesTheBudget(String path) {
    assertThat(get(path)).contains("first", "last");
  }

  @Test
  void anEntityKeepsItsStatusAndHeaders() {
    ResponseEntity<String> answer = new RestTemplate().getForEntity(url("/made"), String.class);
    assertThat(answer.getStatusCodeValue()).isEqualTo(299);
    assertThat(answer.getHeaders().get("Mine")).containsExactly("kept");
    assertThat(answer.getBody()).isEqualTo("ok");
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
  @ValueSource(
      strings = {
        "/block",
        "/mono",
        "/chain",
        "/list",
        "/own",
        "/entity/mono",
        "/entity/list",
        "/entity/later"
      })
  void whatTheRequestWaitsForIsCut(String path) {
    assertThatThrownBy(() -> get(path)).isInstanceOf(HttpServerErrorException.GatewayTimeout.class);
  }

  private static String get(String path) {
    return new RestTemplate().getForObject(url(path), String.class);
  }

  private static String url(String path) {
    return "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + path;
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

    @GetMapping(path = "/relay/entity", produces = "text/event-stream")
    ResponseEntity<Flux<String>> relayInEntity() {
      return ResponseEntity.ok(relay());
    }

    @GetMapping("/relay/later")
    Mono<ResponseEntity<Flux<String>>> relayWithItsStatus() {
      return client.get().uri("/events").retrieve().toEntityFlux(String.class);
    }

    @GetMapping(path = "/relay/json", produces = "application/x-ndjson")
    Mono<ResponseEntity<Flux<Object>>> relayAsJson() {
      return relayWithItsStatus().map(got -> ResponseEntity.ok(got.getBody().cast(Object.class)));
    }

    @GetMapping("/made")
    ResponseEntity<Mono<String>> made() {
      return ResponseEntity.status(299).header("Mine", "kept").body(Mono.just("ok"));
    }

    @GetMapping("/entity/mono")
    ResponseEntity<Mono<String>> monoInEntity() {
      return ResponseEntity.ok(chain());
    }

    @GetMapping("/entity/list")
    ResponseEntity<Flux<Integer>> listInEntity() {
      return ResponseEntity.ok(list());
    }

    @GetMapping("/entity/later")
    Mono<ResponseEntity<Flux<Integer>>> listInLaterEntity() {
      return call("/ok").map(first -> listInEntity());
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
