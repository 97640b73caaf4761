package dev.patience.http.jdk;

import static dev.patience.http.jdk.JdkServer.answer;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.net.httpserver.BasicAuthenticator;
import com.sun.net.httpserver.Filter;
import com.sun.net.httpserver.HttpContext;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsExchange;
import com.sun.net.httpserver.HttpsServer;
import dev.patience.Deadline;
import dev.patience.DeadlineExceededException;
import dev.patience.Retrier;
import dev.patience.http.Certificates;
import dev.patience.http.ServerContract;
import dev.patience.http.ServerPolicy;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.security.KeyStore;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JdkFilterTest extends ServerContract {
  @Override
  protected Server start(ServerPolicy policy, Handler handler) throws IOException {
    return JdkServer.serve(List.of(policy), handler);
  }

  private static Server start(ServerPolicy policy, Consumer<HttpContext> setUp) throws IOException {
    return JdkServer.start(List.of(policy), setUp);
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

  private static HttpResponse<Void> get(Server server) throws Exception {
    return HttpClient.newHttpClient()
        .send(
            HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port())).build(),
            BodyHandlers.discarding());
  }

  @Test
  void theFiltersAnswerHasOnlyTheHeadersFromBeforeIt() throws Exception {
    Filter earlier =
        new Filter() {
          @Override
          public String description() {
            return "Sets a cookie";
          }

          @Override
          public void doFilter(HttpExchange exchange, Chain chain) throws IOException {
            exchange.getResponseHeaders().add("Set-Cookie", "earlier=1");
            chain.doFilter(exchange);
          }
        };
    Consumer<HttpContext> setUp =
        context -> {
          context.getFilters().add(0, earlier);
          context.setHandler(
              exchange -> {
                exchange.getResponseHeaders().add("Set-Cookie", "handler=1");
                exchange.getResponseHeaders().set("Content-Encoding", "gzip");
                throw new DeadlineExceededException(Deadline.current(), null);
              });
        };
    try (Server server = start(ServerPolicy.edge(ofSeconds(100)), setUp)) {
      HttpResponse<Void> response = get(server);
      assertThat(response.statusCode()).isEqualTo(504);
      assertThat(response.headers().allValues("Set-Cookie")).containsExactly("earlier=1");
      assertThat(response.headers().allValues("Content-Encoding")).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aHandlerThatSwallowsSpentRetriesAndClosesGets500(boolean onAnotherThread) throws Exception {
    Retrier retrier = Retrier.builder("db").backoff(Duration.ofMillis(1), 1).build();
    HttpHandler handler =
        exchange -> {
          catchThrowable(
              () ->
                  retrier.run(
                      attempt -> {
                        throw new IOException("down");
                      }));
          if (onAnotherThread) {
            new Thread(exchange::close).start();
          } else {
            exchange.close();
          }
        };
    try (Server server =
        start(
            ServerPolicy.edge(ofSeconds(100)),
            (Consumer<HttpContext>) context -> context.setHandler(handler))) {
      HttpResponse<Void> response = get(server);
      assertThat(response.statusCode()).isEqualTo(500);
      assertThat(response.headers().allValues("Do-Not-Retry"))
          .containsExactly("attempts-exhausted");
    }
  }

  @Test
  void closingWithNoAnswerAndNoTroubleStillHangsUp() throws Exception {
    Consumer<HttpContext> setUp = context -> context.setHandler(HttpExchange::close);
    try (Server server = start(ServerPolicy.edge(ofSeconds(100)), setUp)) {
      assertThatThrownBy(() -> get(server)).isInstanceOf(IOException.class);
    }
  }

  @Test
  void overTlsTheExchangeKeepsItsTypeAndMayBeClosedInFinally() throws Exception {
    SSLContext trusting = Certificates.TRUSTING;
    char[] password = Certificates.PASSWORD.toCharArray();
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(KeyStore.getInstance(Certificates.STORE.toFile(), password), password);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), null, null);
    HttpsServer server = HttpsServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(tls));
    HttpHandler handler =
        exchange ->
            answer(
                exchange,
                () -> {
                  assertThat(((HttpsExchange) exchange).getSSLSession()).isNotNull();
                  throw new DeadlineExceededException(Deadline.current(), null);
                });
    server
        .createContext("/", handler)
        .getFilters()
        .add(new DeadlineHttpFilter(ServerPolicy.edge(ofSeconds(100))));
    server.start();
    try {
      URI uri = URI.create("https://127.0.0.1:" + server.getAddress().getPort());
      HttpClient client = HttpClient.newBuilder().sslContext(trusting).build();
      assertThat(
              client
                  .send(HttpRequest.newBuilder(uri).build(), BodyHandlers.discarding())
                  .statusCode())
          .isEqualTo(504);
    } finally {
      server.stop(0);
    }
  }

  @Test
  void aRequestThatExpiresInTheQueueGets504AndNoWork() throws Exception {
    checkThatQueuedTimeCounts(
        (workers, handler) ->
            JdkServer.start(
                List.of(INTERNAL),
                context -> {
                  context.getServer().setExecutor(workers);
                  context.setHandler(exchange -> JdkServer.answer(exchange, handler));
                }));
  }
}
