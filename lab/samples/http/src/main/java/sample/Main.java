package sample;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.patience.Deadline;
import dev.patience.http.ServerPolicy;
import dev.patience.http.jdk.DeadlineHttpClient;
import dev.patience.http.jdk.DeadlineHttpFilter;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/** Calls a server that succeeds only on a retry that carries the caller's deadline. */
public final class Main {
  public static void main(String[] arguments) throws Exception {
    AtomicInteger requests = new AtomicInteger();
    HttpHandler handler =
        exchange -> {
          boolean good = requests.incrementAndGet() > 1 && Deadline.current().isBounded();
          exchange.sendResponseHeaders(good ? 204 : 503, -1);
          exchange.close();
        };
    HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server
        .createContext("/", handler)
        .getFilters()
        .add(new DeadlineHttpFilter(ServerPolicy.internal()));
    server.start();

    URI uri = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/");
    HttpClient client = DeadlineHttpClient.wrap(HttpClient.newHttpClient());
    try (Deadline.Scope request = Deadline.after(Duration.ofSeconds(30)).attach()) {
      int status =
          client.send(HttpRequest.newBuilder(uri).build(), BodyHandlers.discarding()).statusCode();
      if (status != 204) {
        throw new AssertionError("Got " + status + " after " + requests + " requests");
      }
    } finally {
      server.stop(0);
    }
  }
}
