package dev.patience.spring;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A server on loopback whose paths misbehave by name, and which records what arrives. */
final class Downstream implements AutoCloseable {
  static final long SLOW_MILLIS = 1500;

  final List<String> requests = new CopyOnWriteArrayList<>();
  final List<Headers> headers = new CopyOnWriteArrayList<>();
  private final CountDownLatch closed = new CountDownLatch(1);
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;

  Downstream() throws IOException {
    this(HttpServer.create());
  }

  Downstream(HttpServer server) throws IOException {
    this.server = server;
    server.bind(new InetSocketAddress("127.0.0.1", 0), 0);
    server.setExecutor(threads);
    server.createContext(
        "/",
        exchange -> {
          try {
            answer(exchange);
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          } finally {
            exchange.close();
          }
        });
    server.start();
  }

  InetSocketAddress address() {
    return server.getAddress();
  }

  String url(String path) {
    return "http://127.0.0.1:" + address().getPort() + path;
  }

  private void answer(HttpExchange exchange) throws IOException, InterruptedException {
    String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    headers.add(exchange.getRequestHeaders());
    requests.add(
        (exchange.getRequestMethod() + " " + exchange.getRequestURI() + " " + body).strip());
    switch (exchange.getRequestURI().getPath()) {
      case "/drop":
        break;
      case "/hang":
        closed.await();
        break;
      case "/stall":
        exchange.sendResponseHeaders(200, 0);
        exchange.getResponseBody().write('a');
        exchange.getResponseBody().flush();
        closed.await();
        break;
      case "/events":
        exchange.getResponseHeaders().add("Content-Type", "text/event-stream");
        exchange.sendResponseHeaders(200, 0);
        exchange.getResponseBody().write("data:first\n\n".getBytes(UTF_8));
        exchange.getResponseBody().flush();
        Thread.sleep(SLOW_MILLIS);
        exchange.getResponseBody().write("data:last\n\n".getBytes(UTF_8));
        break;
      case "/slow":
        Thread.sleep(SLOW_MILLIS);
        send(exchange, 200, "ok");
        break;
      case "/busy":
        exchange.getResponseHeaders().add("Retry-After", "0");
        send(exchange, 503, "busy");
        break;
      case "/broken":
        exchange.getResponseHeaders().add("Retry-After", "0");
        send(exchange, 500, "broken");
        break;
      case "/blip":
        send(exchange, requests.size() == 1 ? 503 : 200, "ok");
        break;
      case "/login":
        exchange.getResponseHeaders().add("Retry-After", "0");
        send(exchange, requests.size() == 1 ? 403 : 200, "ok");
        break;
      case "/moved":
        exchange.getResponseHeaders().add("Location", exchange.getRequestURI().getQuery());
        send(exchange, 302, "moved");
        break;
      default:
        send(exchange, 200, "ok");
    }
  }

  private static void send(HttpExchange exchange, int status, String body) throws IOException {
    exchange.getResponseHeaders().add("Content-Type", "text/plain");
    exchange.sendResponseHeaders(status, body.length());
    exchange.getResponseBody().write(body.getBytes(UTF_8));
  }

  @Override
  public void close() {
    closed.countDown();
    server.stop(0);
    threads.shutdown();
  }
}
