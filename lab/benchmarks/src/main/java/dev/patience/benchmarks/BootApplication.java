package dev.patience.benchmarks;

import dev.patience.example.ExampleApplication;
import dev.patience.rig.Postgres;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.apache.http.client.methods.HttpGet;
import org.apache.http.client.methods.HttpPost;
import org.apache.http.client.methods.HttpUriRequest;
import org.apache.http.impl.client.BasicResponseHandler;
import org.apache.http.impl.client.CloseableHttpClient;
import org.apache.http.impl.client.HttpClients;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * What the starter adds to a request that reads one row through JPA: the example application, run
 * twice in this JVM, once with {@code patience.enabled=false}. Both keep Boot's metrics.
 */
@Warmup(iterations = 50, time = 1) // Two cores take that long to compile Spring and Hibernate.
@Measurement(iterations = 15, time = 1)
@SuppressWarnings("NullAway.Init") // JMH calls the set-up.
public class BootApplication extends SideBySide {
  private final CloseableHttpClient client =
      HttpClients.custom().setMaxConnPerRoute(Jmh.CROWD).setMaxConnTotal(2 * Jmh.CROWD).build();
  private ConfigurableApplicationContext without;
  private ConfigurableApplicationContext with;
  private Callable<Long> bare;
  private Callable<Long> patience;

  @Setup
  public void start() throws IOException {
    System.setProperty("org.springframework.boot.logging.LoggingSystem", "none");
    without = application(false);
    with = application(true);
    send(new HttpPost(url(with) + "/notes?text=first"));
    bare = firstNote(without);
    patience = firstNote(with);
  }

  @TearDown
  public void stop() throws IOException {
    client.close();
    without.close();
    with.close();
  }

  @Benchmark
  public long get(Tally tally) throws Exception {
    return takeTurn(tally, bare, patience);
  }

  private static ConfigurableApplicationContext application(boolean enabled) {
    Postgres server = Postgres.shared();
    return SpringApplication.run(
        ExampleApplication.class,
        "--patience.enabled=" + enabled,
        "--server.port=0",
        "--spring.main.banner-mode=off",
        "--spring.datasource.url=" + server.url(server.port()),
        "--spring.datasource.username=" + server.user(),
        "--spring.datasource.password=" + server.password());
  }

  private Callable<Long> firstNote(ConfigurableApplicationContext application) {
    String url = url(application) + "/notes/first";
    return () -> send(new HttpGet(url));
  }

  /** Throws unless the answer is a success. */
  private long send(HttpUriRequest request) throws IOException {
    return client.execute(request, new BasicResponseHandler()).length();
  }

  private static String url(ConfigurableApplicationContext application) {
    return "http://127.0.0.1:" + application.getEnvironment().getProperty("local.server.port");
  }
}
