package dev.patience.manual;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import com.zaxxer.hikari.HikariConfig;
import dev.patience.Deadline;
import dev.patience.http.jdk.DeadlineHttpClient;
import dev.patience.jdbc.DeadlineDataSource;
import dev.patience.jdbc.hikari.DeadlineHikari;
import dev.patience.rig.Database;
import dev.patience.rig.H2;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class ReadmeTest {
  @Test
  void theFirstExampleQueriesAndCallsUnderOneDeadline() throws Exception {
    Database database = H2.shared();
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      statement.execute("create table orders as select * from system_range(1, 3)");
    }
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(database.url(database.port()));
    config.setUsername(database.user());
    config.setPassword(database.password());
    List<String> budgets = new CopyOnWriteArrayList<>();
    HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext(
        "/",
        exchange -> {
          budgets.add(exchange.getRequestHeaders().getFirst("Request-Timeout-Ms"));
          exchange.sendResponseHeaders(200, 4);
          exchange.getResponseBody().write(new byte[] {'1', '.', '2', '5'});
          exchange.close();
        });
    server.start();
    URI rates = URI.create("http://127.0.0.1:" + server.getAddress().getPort());

    try {
      HttpClient.newHttpClient() // Loads the classes, which can take seconds on a slow machine.
          .send(HttpRequest.newBuilder(rates).build(), BodyHandlers.discarding());
      assertThat(panel(config, rates)).isEqualTo("3 orders at 1.25");
    } finally {
      server.stop(0);
    }
    assertThat(Integer.parseInt(budgets.get(1))).isBetween(1, 30_000);
  }

  private String panel(HikariConfig config, URI rates) throws Exception {
    DeadlineDataSource db = DeadlineHikari.create(config);
    DeadlineHttpClient http = DeadlineHttpClient.wrap(HttpClient.newHttpClient());

    try (Deadline.Scope scope = Deadline.after(Duration.ofSeconds(30), "GET /panel").attach();
        Connection connection = db.getConnection()) {
      ResultSet orders = connection.createStatement().executeQuery("select count(*) from orders");
      orders.next();
      String rate =
          http.send(HttpRequest.newBuilder(rates).build(), BodyHandlers.ofString()).body();
      return orders.getInt(1) + " orders at " + rate;
    } finally {
      db.close();
    }
  }
}
