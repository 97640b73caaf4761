package dev.patience.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static javax.servlet.DispatcherType.ASYNC;
import static javax.servlet.DispatcherType.ERROR;
import static javax.servlet.DispatcherType.REQUEST;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpContext;
import com.sun.net.httpserver.HttpServer;
import dev.patience.Deadline;
import dev.patience.http.RequestQueue;
import dev.patience.http.ServerPolicy;
import dev.patience.http.jdk.DeadlineHttpFilter;
import dev.patience.http.servlet.DeadlineServletFilter;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.servlet.FilterRegistration;
import javax.servlet.ServletContext;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each server answers with the milliseconds that its handler had left. */
class ServersTest {
  @Test
  void bothServersGiveTheirHandlersTheBudget(@TempDir Path home) throws Exception {
    HttpServer httpServer = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    HttpContext httpContext =
        httpServer.createContext(
            "/",
            exchange -> {
              exchange.sendResponseHeaders(200, 0);
              exchange.getResponseBody().write(millisLeft());
              exchange.close();
            });
    Tomcat tomcat = new Tomcat();
    tomcat.setSilent(true);
    tomcat.setBaseDir(home.toString());
    tomcat.setPort(0);
    Connector connector = tomcat.getConnector();
    connector.setProperty("address", "127.0.0.1");
    tomcat
        .addContext("", null)
        .addServletContainerInitializer(
            (classes, servletContext) -> {
              servletContext.addServlet("time", new TimeServlet()).addMapping("/");
              addFilters(servletContext, httpContext);
            },
            null);

    ExecutorService workers = Executors.newCachedThreadPool();

    httpServer.setExecutor(RequestQueue.timing(workers));
    connector.getProtocolHandler().setExecutor(RequestQueue.timing(workers));

    try {
      tomcat.start();
      httpServer.start();

      for (int port : List.of(connector.getLocalPort(), httpServer.getAddress().getPort())) {
        assertThat(Long.parseLong(Downstream.get("http://127.0.0.1:" + port)))
            .isBetween(1L, 30_000L);
      }
    } finally {
      httpServer.stop(0);
      tomcat.stop();
      tomcat.destroy();
      workers.shutdown();
    }
  }

  private static void addFilters(ServletContext servletContext, HttpContext httpContext) {
    ServerPolicy policy = ServerPolicy.edge(Duration.ofSeconds(30));

    FilterRegistration.Dynamic filter =
        servletContext.addFilter("deadline", new DeadlineServletFilter(policy));
    filter.setAsyncSupported(true);
    filter.addMappingForUrlPatterns(EnumSet.of(REQUEST, ASYNC, ERROR), false, "/*");

    httpContext.getFilters().add(new DeadlineHttpFilter(policy));
  }

  private static byte[] millisLeft() {
    return Long.toString(Deadline.current().remaining().toMillis()).getBytes(UTF_8);
  }

  private static final class TimeServlet extends HttpServlet {
    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
        throws IOException {
      response.getOutputStream().write(millisLeft());
    }
  }
}
