package dev.patience.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.patience.OutcomeUnknown;
import dev.patience.http.ClientPolicy;
import feign.Client;
import feign.RequestInterceptor;
import java.io.IOException;
import java.net.Proxy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.cloud.client.DefaultServiceInstance;
import org.springframework.cloud.client.discovery.DiscoveryClient;
import org.springframework.cloud.client.discovery.simple.SimpleDiscoveryClient;
import org.springframework.cloud.client.discovery.simple.SimpleDiscoveryProperties;
import org.springframework.cloud.loadbalancer.config.BlockingLoadBalancerClientAutoConfiguration;
import org.springframework.cloud.loadbalancer.config.LoadBalancerAutoConfiguration;
import org.springframework.cloud.openfeign.loadbalancer.FeignLoadBalancerAutoConfiguration;

class FeignClientsTest {
  private static final ClientApp APP = ClientApp.FEIGN_STOCK;
  private final Downstream server = new Downstream();

  FeignClientsTest() throws IOException {}

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void theUsersRetryerStillGetsWhatThePolicyDoesNotDecide() {
    APP.runner()
        .run(
            context ->
                assertThat(APP.client(context, server.url("")).get("login")).isEqualTo("ok"));
  }

  @ParameterizedTest
  @CsvSource({"Other, 1", "idempotency-key, 5"})
  void theUsersRetryerResendsAPostAfterAServerErrorOnlyWithAKey(String header, int arrivals) {
    APP.runner()
        .withBean(RequestInterceptor.class, () -> request -> request.header(header, "7"))
        .run(
            context ->
                assertThatThrownBy(() -> APP.client(context, server.url("")).post("broken", "a"))
                    .hasMessageContaining("500"));
    assertThat(server.requests).hasSize(arrivals);
  }

  @Test
  void aProxiedClientKeepsItsProxyAndLogin() throws IOException {
    try (Downstream proxy = new Downstream()) {
      APP.runner()
          .withBean(
              Client.class,
              () ->
                  new Client.Proxied(
                      null, null, new Proxy(Proxy.Type.HTTP, proxy.address()), "me", "secret"))
          .run(
              context ->
                  assertThat(APP.client(context, server.url("")).get("blip")).isEqualTo("ok"));
      assertThat(proxy.headers)
          .hasSize(2)
          .allMatch(sent -> sent.containsKey("Proxy-Authorization"));
      assertThat(server.requests).isEmpty();
    }
  }

  @Test
  void theUsersOwnClientIsKept() {
    AtomicInteger calls = new AtomicInteger();
    Client own =
        (request, options) -> {
          calls.incrementAndGet();
          return new Client.Default(null, null).execute(request, options);
        };
    APP.runner()
        .withBean(Client.class, () -> own)
        .run(context -> APP.client(context, server.url("")).get("a"));
    assertThat(calls).hasValue(1);
  }

  @Test
  void theLoadBalancerMovesOnButNeverResendsAPost() throws IOException {
    try (Downstream second = new Downstream()) {
      SimpleDiscoveryProperties instances = new SimpleDiscoveryProperties();
      instances.setInstances(Map.of("orders", List.of(instance(server), instance(second))));
      APP.runner()
          .withConfiguration(
              AutoConfigurations.of(
                  LoadBalancerAutoConfiguration.class,
                  BlockingLoadBalancerClientAutoConfiguration.class,
                  FeignLoadBalancerAutoConfiguration.class))
          .withPropertyValues(
              "spring.cloud.loadbalancer.retry.retry-on-all-operations=true",
              "spring.cloud.loadbalancer.retry.retryable-status-codes=503")
          .withBean(DiscoveryClient.class, () -> new SimpleDiscoveryClient(instances))
          .withBean(ClientPolicy.class, ClientApp::quickRetries)
          .run(
              context -> {
                ClientApp.Api api = APP.client(context, "");
                assertThatThrownBy(() -> api.post("drop", "order"))
                    .matches(OutcomeUnknown::isMarked);
                assertThat(server.requests.size() + second.requests.size()).isOne();
                assertThatThrownBy(() -> api.post("busy", "order")).hasMessageContaining("503");
                assertThat(server.requests.size() + second.requests.size()).isEqualTo(2);
                assertThatThrownBy(() -> api.get("drop")).hasCauseInstanceOf(IOException.class);
                assertThat(server.requests).contains("GET /drop");
                assertThat(second.requests).contains("GET /drop");
              });
    }
  }

  private static DefaultServiceInstance instance(Downstream server) {
    return new DefaultServiceInstance(
        server.url(""), "orders", "127.0.0.1", server.address().getPort(), false);
  }
}
