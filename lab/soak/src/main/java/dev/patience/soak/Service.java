package dev.patience.soak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.patience.Deadline;
import dev.patience.http.ServerPolicy;
import dev.patience.http.jdk.DeadlineHttpFilter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * A filtered HTTP server. The path {@code /ID/BEHAVIOUR/MILLIS} says how to answer, and a good
 * answer repeats the path, so that one meant for another caller shows.
 */
final class Service {
  /** What happens after the pause. */
  enum Behaviour {
    ANSWER,
    UNAVAILABLE,
    HANG_UP,
    /** Here the pause falls between the headers and the body. */
    SLOW_BODY
  }

  private final Map<String, Integer> posts = new ConcurrentHashMap<>();
  private final HttpServer server;

  Service() throws IOException {
    // Otherwise each answer waits 40 ms for an acknowledgement.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 256);
    server
        .createContext("/", this::handle)
        .getFilters()
        .add(new DeadlineHttpFilter(ServerPolicy.internal(ofSeconds(10))));
    server.setExecutor(shortLivedThreads());
    server.start();
  }

  /** Threads that end once idle, so that none is counted at rest. */
  static ExecutorService shortLivedThreads() {
    return new ThreadPoolExecutor(
        0, Integer.MAX_VALUE, 500, TimeUnit.MILLISECONDS, new SynchronousQueue<>());
  }

  int port() {
    return server.getAddress().getPort();
  }

  /** How often a POST to that path reached the handler. It is then forgotten. */
  int takeArrivals(String path) {
    Integer count = posts.remove(path);
    return count == null ? 0 : count;
  }

  private void handle(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    if (exchange.getRequestMethod().equals("POST")) {
      posts.merge(path, 1, Integer::sum);
    }
    exchange.getRequestBody().readAllBytes();
    String[] parts = path.split("/", -1);
    Behaviour behaviour = Behaviour.valueOf(parts[2]);
    int millis = Integer.parseInt(parts[3]);
    if (behaviour != Behaviour.SLOW_BODY) {
      pause(millis);
      Deadline.current().check();
    }
    if (behaviour == Behaviour.HANG_UP) {
      throw new IOException("The server hangs up when a handler throws");
    }
    byte[] body = path.getBytes(UTF_8);
    exchange.sendResponseHeaders(behaviour == Behaviour.UNAVAILABLE ? 503 : 200, body.length);
    exchange.getResponseBody().flush();
    if (behaviour == Behaviour.SLOW_BODY) {
      pause(millis);
    }
    exchange.getResponseBody().write(body);
    exchange.getResponseBody().flush();
    exchange.close();
  }

  private static void pause(int millis) throws IOException {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw new IOException(e);
    }
  }
}
