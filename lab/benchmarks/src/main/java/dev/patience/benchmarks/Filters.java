package dev.patience.benchmarks;

import static java.time.Duration.ofSeconds;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.patience.Deadline;
import dev.patience.http.ServerPolicy;
import dev.patience.http.jdk.DeadlineHttpFilter;
import dev.patience.http.servlet.DeadlineServletFilter;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import javax.servlet.ServletException;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

/**
 * What each server filter adds to a request. A socket's noise would hide it, so one real request is
 * held open in each server, and passed through the filter again and again to a handler that only
 * reads its deadline. The score includes removing what the filter left on that request.
 */
public class Filters extends Micro {
  private static final String HOST = "127.0.0.1";

  /** The JDK's server. */
  @Benchmark
  public void jdk(JdkRequest held, Blackhole sink) throws IOException {
    held.exchange.getResponseHeaders().clear();
    held.filter.doFilter(
        held.exchange,
        new com.sun.net.httpserver.Filter.Chain(
            List.of(), exchange -> sink.consume(Deadline.current())));
  }

  /** The servlet filter, on Tomcat. */
  @Benchmark
  public void servlet(TomcatRequest held, Blackhole sink) throws IOException, ServletException {
    held.request.removeAttribute(held.attribute);
    held.filter.doFilter(
        held.request, held.response, (request, response) -> sink.consume(Deadline.current()));
  }

  private static ServerPolicy policy(String name) {
    return name.equals("edge")
        ? ServerPolicy.edge(ofSeconds(30))
        : ServerPolicy.internal(ofSeconds(30));
  }

  private static CompletableFuture<?> send(int port) {
    return HttpClient.newBuilder()
        .version(HttpClient.Version.HTTP_1_1)
        .build()
        .sendAsync(
            HttpRequest.newBuilder(URI.create("http://" + HOST + ":" + port + "/orders/42"))
                .header("Accept", "application/json")
                .header("Request-Timeout-Ms", "2500")
                .build(),
            BodyHandlers.discarding());
  }

  /** A request that the JDK's server has not answered. */
  @State(Scope.Thread)
  @SuppressWarnings("NullAway.Init") // JMH calls the set-up.
  public static class JdkRequest {
    @Param({"edge", "internal"})
    public String policy;

    DeadlineHttpFilter filter;
    HttpExchange exchange;
    private HttpServer server;
    private CompletableFuture<?> answer;

    @Setup
    public void hold() throws IOException {
      filter = new DeadlineHttpFilter(policy(policy));
      CompletableFuture<HttpExchange> arrived = new CompletableFuture<>();
      server = HttpServer.create(new InetSocketAddress(HOST, 0), 0);
      server.createContext("/", arrived::complete);
      server.start();
      answer = send(server.getAddress().getPort());
      exchange = arrived.join();
    }

    @TearDown
    public void release() throws IOException {
      exchange.sendResponseHeaders(204, -1);
      exchange.close();
      answer.join();
      server.stop(0);
    }
  }

  /** A request whose Tomcat thread waits in the servlet. */
  @State(Scope.Thread)
  @SuppressWarnings("NullAway.Init") // JMH calls the set-up.
  public static class TomcatRequest {
    @Param({"edge", "internal"})
    public String policy;

    DeadlineServletFilter filter;
    HttpServletRequest request;
    HttpServletResponse response;
    String attribute;
    private final Tomcat tomcat = new Tomcat();
    private final Phaser handOver = new Phaser(2);
    private CompletableFuture<?> answer;

    @Setup
    public void hold() throws Exception {
      filter = new DeadlineServletFilter(policy(policy));
      Connector connector = new Connector();
      connector.setPort(0);
      connector.setProperty("address", HOST);
      tomcat.setSilent(true);
      tomcat.setBaseDir(
          Path.of(System.getProperty("java.io.tmpdir"), "patience-tomcat").toString());
      tomcat.setConnector(connector);
      Tomcat.addServlet(tomcat.addContext("", null), "held", new Holder()).addMapping("/");
      tomcat.start();
      answer = send(connector.getLocalPort());
      handOver.arriveAndAwaitAdvance();
      filter.doFilter(request, response, (in, out) -> {});
      attribute = request.getAttributeNames().nextElement();
    }

    @TearDown
    public void release() throws Exception {
      handOver.arriveAndAwaitAdvance();
      answer.join();
      tomcat.stop();
      tomcat.destroy();
    }

    @SuppressWarnings("serial") // Never serialised.
    private final class Holder extends HttpServlet {
      @Override
      protected void service(HttpServletRequest in, HttpServletResponse out) {
        request = in;
        response = out;
        handOver.arriveAndAwaitAdvance();
        handOver.arriveAndAwaitAdvance();
      }
    }
  }
}
