package dev.patience.http.jdk;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.BasicAuthenticator;
import com.sun.net.httpserver.HttpContext;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.patience.Deadline;
import dev.patience.DeadlineExceededException;
import dev.patience.http.ServerContract;
import dev.patience.http.ServerPolicy;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class JdkFilterTest extends ServerContract {
  @Override
  protected Server start(ServerPolicy policy, Handler handler) throws IOException {
    return start(policy, context -> context.setHandler(exchange -> answer(exchange, handler)));
  }

  private static Server start(ServerPolicy policy, Consumer<HttpContext> setUp) throws IOException {
    HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    HttpContext context = server.createContext("/");
    context.getFilters().add(new DeadlineHttpFilter(policy));
    setUp.accept(context);
    server.start();
    return new Server() {
      @Override
      public int port() {
        return server.getAddress().getPort();
      }

      @Override
      public void close() {
        server.stop(0);
      }
    };
  }

  private static void answer(HttpExchange exchange, Handler handler) throws IOException {
    try {
      exchange.sendResponseHeaders(handler.handle(), -1);
      exchange.close();
    } catch (Exception failure) {
      throw new IOException(failure);
    }
  }

  @Test
  void authenticatorsAndTheHandlersOwnHeaderKeepWorking() throws Exception {
    Consumer<HttpContext> setUp =
        context -> {
          context.setAuthenticator(
              new BasicAuthenticator("test") {
                @Override
                public boolean checkCredentials(String user, String password) {
                  return true;
                }
              });
          context.setHandler(
              exchange -> {
                String before = exchange.getResponseHeaders().getFirst("Do-Not-Retry");
                String user = exchange.getPrincipal().getUsername();
                exchange.getResponseHeaders().add("Do-Not-Retry", user + "-" + before);
                answer(exchange, () -> 503);
              });
        };
    try (Server server = start(ServerPolicy.edge(ofSeconds(100)), setUp)) {
      HttpRequest request =
          HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port()))
              .header("Authorization", "Basic bWU6eA==")
              .build();
      HttpHeaders headers =
          HttpClient.newHttpClient().send(request, BodyHandlers.discarding()).headers();
      assertThat(headers.allValues("Do-Not-Retry")).containsExactly("me-null");
    }
  }

  @Test
  void anAnswerThatHasBegunIsNotPassedOffAsWhole() throws Exception {
    Consumer<HttpContext> setUp =
        context ->
            context.setHandler(
                exchange -> {
                  exchange.sendResponseHeaders(200, 0);
                  exchange.getResponseBody().write(1);
                  exchange.getResponseBody().flush();
                  throw new DeadlineExceededException(Deadline.current(), null);
                });
    try (Server server = start(ServerPolicy.edge(ofSeconds(100)), setUp)) {
      HttpRequest request =
          HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port())).build();
      assertThatThrownBy(() -> HttpClient.newHttpClient().send(request, BodyHandlers.ofString()))
          .isInstanceOf(IOException.class);
    }
  }
}
