package dev.patience.soak;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import com.zaxxer.hikari.HikariDataSource;
import dev.patience.Deadline;
import dev.patience.KeepWarm;
import dev.patience.http.ServerPolicy;
import dev.patience.http.jdk.DeadlineHttpClient;
import dev.patience.http.servlet.DeadlineServletFilter;
import dev.patience.jdbc.DeadlineDataSource;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Duration;
import java.util.EnumSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import javax.servlet.DispatcherType;
import javax.servlet.ServletContext;
import javax.servlet.ServletContextEvent;
import javax.servlet.ServletContextListener;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;

/** A web application that uses each part of Patience, and closes what the manual says to close. */
public class Application extends HttpServlet implements ServletContextListener {
  private DeadlineDataSource db;
  private HttpClient client;
  private KeepWarm warm;

  @Override
  public void contextInitialized(ServletContextEvent event) {
    ServletContext context = event.getServletContext();
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(context.getInitParameter("url"));
    pool.setUsername(context.getInitParameter("user"));
    pool.setPassword(context.getInitParameter("password"));
    pool.setMaximumPoolSize(2);
    db = DeadlineDataSource.builder(pool).keepWarm(Duration.ofMinutes(3)).build();
    client = DeadlineHttpClient.wrap((HttpClient) context.getAttribute("client"));
    warm = KeepWarm.builder("own", () -> Deadline.current().check()).start();
    context
        .addFilter("deadline", new DeadlineServletFilter(ServerPolicy.edge(Duration.ofMinutes(5))))
        .addMappingForUrlPatterns(EnumSet.of(DispatcherType.REQUEST), false, "/*");
    context.addServlet("all", this).addMapping("/*");
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    if (request.getPathInfo().equals("/busy")) {
      response.setStatus(503);
      return;
    }
    try {
      URI busy = URI.create(request.getRequestURL().toString()).resolve("busy");
      response.getWriter().print(String.join(", ", query(), call(busy), alarm()));
    } catch (SQLException | InterruptedException | ExecutionException e) {
      throw new IOException(e);
    }
  }

  private String query() throws SQLException {
    try (Connection connection = db.getConnection();
        Statement statement = connection.createStatement();
        Deadline.Scope scope = Deadline.after(ofMillis(100)).attach()) {
      statement.execute("select pg_sleep(30)");
      return "finished";
    } catch (SQLTimeoutException | SQLNonTransientConnectionException cut) {
      return "cancelled";
    }
  }

  private String call(URI busy) throws IOException, InterruptedException {
    HttpRequest request = HttpRequest.newBuilder(busy).build();
    // Time for every retry, or on a slow machine the last one could end as a timeout.
    try (Deadline.Scope scope = Deadline.after(ofSeconds(60)).attach()) {
      return "status " + client.send(request, BodyHandlers.ofString()).statusCode();
    }
  }

  private static String alarm() throws InterruptedException, ExecutionException {
    CompletableFuture<String> rung = new CompletableFuture<>();
    Deadline.after(ofMillis(10)).onExpiry(() -> rung.complete("rung"));
    return rung.get();
  }

  @Override
  public void contextDestroyed(ServletContextEvent event) {
    warm.close();
    try {
      db.close();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
