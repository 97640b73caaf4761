package dev.patience.manual;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;

/** A server on loopback that answers "1.25", and notes how much time each request said it had. */
final class Downstream implements AutoCloseable {
  /** Holds "none" for a request with no deadline. */
  final List<String> budgets = new CopyOnWriteArrayList<>();

  final String url;
  private final HttpServer server;

  Downstream() throws IOException {
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext(
        "/",
        exchange -> {
          budgets.add(
              Objects.toString(
                  exchange.getRequestHeaders().getFirst("Request-Timeout-Ms"), "none"));
          exchange.sendResponseHeaders(200, 4);
          exchange.getResponseBody().write("1.25".getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    url = "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Uses the JDK's plain client, whose first call can take seconds on a slow machine. */
  void warmUp() throws IOException, InterruptedException {
    get(url);
    budgets.clear();
  }

  static String get(String url) throws IOException, InterruptedException {
    return HttpClient.newHttpClient()
        .send(HttpRequest.newBuilder(URI.create(url)).build(), BodyHandlers.ofString())
        .body();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
