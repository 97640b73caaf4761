package dev.patience.demo;

import com.sun.net.httpserver.Filter;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** One service of a {@link Chain}, on 127.0.0.1. It records the work for every request. */
final class Relay implements AutoCloseable {
  final List<Outcome> work = new CopyOnWriteArrayList<>();
  private final ExecutorService handlers = Executors.newCachedThreadPool();
  private final Callable<Integer> status;
  private final HttpServer server;

  Relay(Callable<Integer> status, List<Filter> filters) throws IOException {
    this.status = status;
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.setExecutor(handlers);
    server.createContext("/", this::handle).getFilters().addAll(filters);
    server.start();
  }

  int port() {
    return server.getAddress().getPort();
  }

  /** Takes no more requests, and waits for the work on those that it has. */
  void finish() throws InterruptedException {
    handlers.shutdown();
    if (!handlers.awaitTermination(1, TimeUnit.MINUTES)) {
      throw new IllegalStateException("A service is still working after a minute");
    }
  }

  @Override
  public void close() {
    server.stop(0);
    handlers.shutdownNow();
  }

  private void handle(HttpExchange exchange) throws IOException {
    long start = System.nanoTime();
    int answer;
    try {
      answer = status.call();
    } catch (Exception e) {
      work.add(new Outcome(start, e));
      throw new IOException(e);
    }
    work.add(new Outcome(start, null));
    exchange.sendResponseHeaders(answer, -1);
    exchange.close();
  }
}
