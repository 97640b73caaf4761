package dev.patience.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Filter;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The dashboard's HTTP service, on 127.0.0.1. It records the work for its first request. */
final class Service implements AutoCloseable {
  final CompletableFuture<Outcome> work = new CompletableFuture<>();
  private final ExecutorService handlers = Executors.newCachedThreadPool();
  private final Callable<String> loadPanel;
  private final HttpServer server;

  Service(Callable<String> loadPanel, List<Filter> filters) throws IOException {
    this.loadPanel = loadPanel;
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.setExecutor(handlers);
    server.createContext("/panel", this::handle).getFilters().addAll(filters);
    server.start();
  }

  URI uri() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/panel");
  }

  @Override
  public void close() {
    server.stop(0);
    handlers.shutdownNow();
  }

  private void handle(HttpExchange exchange) throws IOException {
    long start = System.nanoTime();
    byte[] panel;
    try {
      panel = loadPanel.call().getBytes(UTF_8);
    } catch (Exception e) {
      work.complete(new Outcome(start, e));
      throw new IOException(e);
    }
    work.complete(new Outcome(start, null));
    exchange.sendResponseHeaders(200, panel.length);
    exchange.getResponseBody().write(panel);
    exchange.close();
  }
}
