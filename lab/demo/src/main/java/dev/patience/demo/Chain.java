package dev.patience.demo;

import static dev.patience.demo.Terminal.seconds;

import com.sun.net.httpserver.Filter;
import dev.patience.Deadline;
import dev.patience.demo.Bar.End;
import dev.patience.http.ServerPolicy;
import dev.patience.http.jdk.DeadlineHttpClient;
import dev.patience.http.jdk.DeadlineHttpFilter;
import dev.patience.rig.FaultProxy;
import dev.patience.rig.ProxiedConnection;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** A caller and three services in a row, of which the last is broken. Each chain is used once. */
final class Chain implements AutoCloseable {
  static final int ATTEMPTS = 4;
  static final Duration CALLER_WAITS = Duration.ofMillis(1500);
  static final Duration PLAIN_TIMEOUT = Duration.ofMillis(600);

  private static final Duration PLAIN_WAIT = Duration.ofMillis(20);
  private static final Duration LONG = Duration.ofSeconds(30);

  /** Lets the proxy see a socket close. */
  private static final Duration SETTLE = Duration.ofMillis(200);

  /** The two ways to write each hop. */
  enum Policy {
    PLAIN,
    PATIENCE
  }

  private final Policy policy;
  private final Duration attemptTimeout;
  private final Relay stock;
  private final FaultProxy beforeStock;
  private final Relay orders;
  private final Relay gateway;

  private Chain(Policy policy, Duration attemptTimeout) throws IOException {
    this.policy = policy;
    this.attemptTimeout = attemptTimeout;
    List<Filter> filters =
        policy == Policy.PLAIN
            ? List.of()
            : List.of(new DeadlineHttpFilter(ServerPolicy.internal(LONG)));
    stock = new Relay(() -> 503, filters);
    beforeStock = FaultProxy.to(stock.port());
    orders = new Relay(client(beforeStock.port()), filters);
    gateway = new Relay(client(orders.port()), filters);
  }

  /** Returns how many requests each service got for one call, when the last answers 503. */
  static List<Integer> refuse(Policy policy) throws Exception {
    try (Chain chain = new Chain(policy, LONG)) {
      chain.client(chain.gateway.port()).call();
      chain.finish();
      return List.of(chain.gateway.work.size(), chain.orders.work.size(), chain.stock.work.size());
    }
  }

  /** Returns the caller's bar and then each service's, when the last one hangs. */
  static List<Bar> hang(Policy policy) throws Exception {
    try (Chain chain = new Chain(policy, PLAIN_TIMEOUT)) {
      chain.beforeStock.silent();
      int port = chain.gateway.port();
      // A plain caller just times out, as a browser does.
      Callable<Integer> call =
          policy == Policy.PLAIN
              ? get(bare(), request(port).timeout(CALLER_WAITS))
              : chain.client(port);
      long start = System.nanoTime();
      String what;
      try (Deadline.Scope scope = Deadline.after(CALLER_WAITS, "the caller").attach()) {
        what = "got HTTP " + call.call();
      } catch (HttpTimeoutException e) {
        what = "gave up";
      }
      Duration left = since(start, System.nanoTime());
      chain.finish();
      Thread.sleep(SETTLE.toMillis());
      return List.of(
          new Bar("caller", Duration.ZERO, left, End.FAILURE, what + " at " + seconds(left)),
          bar("gateway", chain.gateway.work, start),
          bar("orders", chain.orders.work, start),
          chain.stockBar(start));
    }
  }

  @Override
  public void close() {
    gateway.close();
    orders.close();
    beforeStock.close();
    stock.close();
  }

  private void finish() throws InterruptedException {
    gateway.finish();
    orders.finish();
  }

  private Callable<Integer> client(int port) {
    if (policy == Policy.PATIENCE) {
      return get(DeadlineHttpClient.wrap(bare()), request(port));
    }
    RetryConfig config =
        RetryConfig.<Integer>custom()
            .maxAttempts(ATTEMPTS)
            .waitDuration(PLAIN_WAIT)
            .retryOnResult(status -> status >= 500)
            .build();
    return Retry.decorateCallable(
        Retry.of("plain", config), get(bare(), request(port).timeout(attemptTimeout)));
  }

  private Bar stockBar(long start) {
    List<ProxiedConnection> sockets = beforeStock.connections();
    long now = System.nanoTime();
    Stream<OptionalLong> closings = sockets.stream().map(ProxiedConnection::closedByClientAt);
    long last = closings.mapToLong(closed -> closed.orElse(now)).max().orElse(start);
    long first = sockets.stream().mapToLong(ProxiedConnection::acceptedAt).min().orElse(start);
    return bar(
        "stock",
        sockets.size(),
        since(start, first),
        since(start, last),
        last == now ? End.STILL_OPEN : End.FAILURE);
  }

  private static Bar bar(String label, List<Outcome> work, long start) {
    long first = work.stream().mapToLong(outcome -> outcome.startedAt).min().orElse(start);
    long last = work.stream().mapToLong(outcome -> outcome.endedAt).max().orElse(start);
    return bar(label, work.size(), since(start, first), since(start, last), End.FAILURE);
  }

  private static Bar bar(String label, int requests, Duration from, Duration to, End end) {
    String count = requests + (requests == 1 ? " request" : " requests");
    return new Bar(label, from, to, end, count + ", to " + seconds(to));
  }

  private static Duration since(long start, long nanoTime) {
    return Duration.ofNanos(nanoTime - start);
  }

  private static HttpClient bare() {
    return HttpClient.newBuilder()
        .version(HttpClient.Version.HTTP_1_1)
        .proxy(HttpClient.Builder.NO_PROXY)
        .build();
  }

  private static HttpRequest.Builder request(int port) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/"));
  }

  private static Callable<Integer> get(HttpClient client, HttpRequest.Builder request) {
    return () -> client.send(request.build(), BodyHandlers.discarding()).statusCode();
  }

  /** Loads the classes of a wrapped call, so that no chain measures the JVM's start. */
  static void warmUp() throws Exception {
    try (Chain chain = new Chain(Policy.PATIENCE, LONG);
        Deadline.Scope scope = Deadline.after(PLAIN_TIMEOUT).attach()) {
      chain.client(chain.gateway.port()).call();
    } catch (HttpTimeoutException cold) {
      // That is what a warm-up is for.
    }
  }
}
