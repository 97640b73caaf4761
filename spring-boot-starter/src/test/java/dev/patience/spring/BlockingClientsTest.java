package dev.patience.spring;

import static dev.patience.spring.ClientApp.within;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.patience.Budgeted;
import dev.patience.Deadline;
import dev.patience.DeadlineExceededException;
import dev.patience.Listener;
import dev.patience.OutcomeUnknown;
import dev.patience.http.ClientPolicy;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.web.client.RestTemplateCustomizer;
import org.springframework.cloud.openfeign.FeignBuilderCustomizer;

/** What holds for RestTemplate and Feign over every transport. */
class BlockingClientsTest {
  private final Downstream server = new Downstream();

  BlockingClientsTest() throws IOException {}

  @AfterEach
  void stop() {
    server.close();
  }

  @ParameterizedTest
  @EnumSource
  void callsAreRetriedAndBoundedAndAPostArrivesOnce(ClientApp app) {
    app.runner()
        .withBean(ClientPolicy.class, ClientApp::quickRetries)
        .run(
            context -> {
              ClientApp.Api api = app.client(context, server.url(""));
              try (Deadline.Scope scope = within(60_000)) {
                assertThat(api.get("blip")).isEqualTo("ok");
                assertThat(server.headers)
                    .hasSize(2)
                    .allSatisfy(
                        sent ->
                            assertThat(Long.valueOf(sent.getFirst("Request-Timeout-Ms")))
                                .isBetween(1L, 60_000L));
              }
              server.requests.clear();

              assertThatThrownBy(() -> api.post("busy", "order"))
                  .hasMessageContainingAll("503", "busy");
              assertThatThrownBy(() -> api.post("drop", "order")).matches(OutcomeUnknown::isMarked);
              assertThat(server.requests).containsExactly("POST /busy order", "POST /drop order");
              server.requests.clear();

              // No connection is pooled now, which would earn a free resend.
              assertThatThrownBy(() -> api.get("drop")).hasCauseInstanceOf(IOException.class);
              assertThat(server.requests).as("no hidden retry multiplies ours").hasSize(4);
              server.requests.clear();

              assertCut(() -> api.post("hang", "order"));
              assertThat(server.requests).containsExactly("POST /hang order");
              assertCut(() -> api.get("stall"));
              assertThat(context).hasSingleBean(Budgeted.class);
            });
  }

  private static void assertCut(Runnable call) {
    try (Deadline.Scope scope = within(400)) {
      assertThatThrownBy(call::run)
          .hasStackTraceContaining(DeadlineExceededException.class.getName());
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"REST_STOCK", "REST_APACHE", "FEIGN_STOCK"})
  void observingReportsALateCallAndChangesNothing(ClientApp app) {
    List<String> heard = new ArrayList<>();
    Listener listener =
        new Listener() {
          @Override
          public void wouldHaveCut(String name, Duration over) {
            heard.add(name);
          }
        };
    app.runner()
        .withPropertyValues("patience.observe-only=true")
        .run(
            context -> {
              ClientApp.Api api = app.client(context, server.url(""));
              try (Deadline.Scope scope =
                  Deadline.after(Duration.ofMinutes(1)).observedOnly(listener).attach()) {
                assertThatThrownBy(() -> api.get("blip")).hasMessageContaining("503");
              }
              assertThat(heard).isEmpty();
              try (Deadline.Scope scope =
                  Deadline.after(Duration.ZERO).observedOnly(listener).attach()) {
                assertThat(api.post("late", "order")).isEqualTo("ok");
              }
              assertThat(heard).containsExactly("http");
              assertThat(server.requests).containsExactly("GET /blip", "POST /late order");
              assertThat(context).doesNotHaveBean(Budgeted.class);
            });
  }

  @Test
  void switchedOffItLeavesNoTrace() {
    ClientApp.FEIGN_STOCK
        .runner()
        .withPropertyValues("patience.enabled=false")
        .run(
            context ->
                assertThat(context.getBeanDefinitionNames())
                    .noneMatch(name -> name.contains("patience")));
  }

  @Test
  void itStartsWithNoClientLibraryAndGivesTheAuditNoRow() {
    new ApplicationContextRunner()
        .withConfiguration(
            AutoConfigurations.of(
                PatienceAutoConfiguration.class, PatienceClientAutoConfiguration.class))
        .withClassLoader(
            new FilteredClassLoader(
                "org.springframework.web", "org.springframework.cloud", "feign"))
        .run(
            context ->
                assertThat(context)
                    .hasSingleBean(ClientPolicy.class)
                    .doesNotHaveBean(RestTemplateCustomizer.class)
                    .doesNotHaveBean(FeignBuilderCustomizer.class)
                    .doesNotHaveBean(Budgeted.class));
  }

  @Test
  void propertiesChooseTheHeaderAndItsHosts() {
    ClientApp.base()
        .withPropertyValues(
            "patience.client.header=Grpc", "patience.client.header-hosts=*.internal , LocalHost")
        .run(
            context -> {
              try (Deadline.Scope scope = within(60_000)) {
                ClientApp.REST_STOCK
                    .client(context, server.url("").replace("127.0.0.1", "localhost"))
                    .get("a");
                ClientApp.REST_STOCK.client(context, server.url("")).get("b");
              }
              assertThat(server.headers)
                  .extracting(sent -> sent.containsKey("grpc-timeout"))
                  .containsExactly(true, false);
            });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"header=deadline", "header-hosts=http://orders", "header-hosts=orders:80"})
  void aWrongValueStopsStartUpAndIsNamed(String setting) {
    ClientApp.base()
        .withPropertyValues("patience.client." + setting)
        .run(
            context ->
                assertThat(context)
                    .getFailure()
                    .hasStackTraceContaining("patience.client." + setting.split("=")[0]));
  }
}
