package dev.patience.http.jdk;

import com.sun.net.httpserver.HttpContext;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.patience.http.ServerContract.Handler;
import dev.patience.http.ServerContract.Server;
import dev.patience.http.ServerPolicy;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.Consumer;

/** The JDK's server on 127.0.0.1, with a filter for each policy. */
public final class JdkServer {
  private JdkServer() {}

  public static Server serve(List<ServerPolicy> filters, Handler handler) throws IOException {
    return start(filters, context -> context.setHandler(exchange -> answer(exchange, handler)));
  }

  static Server start(List<ServerPolicy> filters, Consumer<HttpContext> setUp) throws IOException {
    HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    HttpContext context = server.createContext("/");
    filters.forEach(policy -> context.getFilters().add(new DeadlineHttpFilter(policy)));
    setUp.accept(context);
    server.start();
    return Server.running(server.getAddress().getPort(), () -> server.stop(0));
  }

  static void answer(HttpExchange exchange, Handler handler) throws IOException {
    try {
      exchange.getRequestBody().close(); // Or Java 11 hangs up after the answer.
      exchange.sendResponseHeaders(handler.handle(), -1);
    } catch (Exception failure) {
      throw new IOException(failure);
    } finally {
      exchange.close();
    }
  }
}
