package dev.patience.example;

import dev.patience.rig.FaultProxy;
import dev.patience.rig.Postgres;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.stream.Stream;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** The example on a port of its own, with a fault proxy in front of its database. */
final class RunningExample implements AutoCloseable {
  final FaultProxy proxy = FaultProxy.to(Postgres.shared().port());
  final HttpClient http = HttpClient.newHttpClient();
  final ConfigurableApplicationContext context;

  RunningExample(String... settings) {
    Postgres database = Postgres.shared();
    Stream<String> always =
        Stream.of(
            "server.port=0",
            "spring.datasource.url=" + database.url(proxy.port()),
            "spring.datasource.username=" + database.user(),
            "spring.datasource.password=" + database.password());
    context =
        new SpringApplicationBuilder(ExampleApplication.class)
            .run(
                Stream.concat(always, Stream.of(settings))
                    .map(setting -> "--" + setting)
                    .toArray(String[]::new));
  }

  URI uri(String scheme, String path) {
    return URI.create(
        scheme
            + "://127.0.0.1:"
            + context.getEnvironment().getProperty("local.server.port")
            + path);
  }

  HttpResponse<String> get(String path) throws IOException, InterruptedException {
    return http.send(
        HttpRequest.newBuilder(uri("http", path)).timeout(Duration.ofSeconds(20)).build(),
        HttpResponse.BodyHandlers.ofString());
  }

  @Override
  public void close() {
    context.close();
    proxy.close();
  }
}
