package dev.patience.manual;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariConfig;
import dev.patience.Deadline;
import dev.patience.http.jdk.DeadlineHttpClient;
import dev.patience.jdbc.DeadlineDataSource;
import dev.patience.jdbc.hikari.DeadlineHikari;
import dev.patience.rig.H2;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ReadmeTest {
  @Test
  void theFirstExampleQueriesAndCallsUnderOneDeadline() throws Exception {
    try (Connection connection = H2.shared().connect();
        Statement statement = connection.createStatement()) {
      statement.execute("create table orders as select * from system_range(1, 3)");
    }
    try (Downstream rates = new Downstream()) {
      rates.warmUp();

      assertThat(panel(H2Pool.config(), URI.create(rates.url))).isEqualTo("3 orders at 1.25");
      assertThat(Integer.parseInt(rates.budgets.get(0))).isBetween(1, 30_000);
    }
  }

  private String panel(HikariConfig config, URI rates) throws Exception {
    DeadlineDataSource db = DeadlineHikari.create(config);
    DeadlineHttpClient http = DeadlineHttpClient.wrap(HttpClient.newHttpClient());

    try (Deadline.Scope scope = Deadline.after(Duration.ofSeconds(30), "GET /panel").attach();
        Connection connection = db.getConnection()) {
      ResultSet orders = connection.createStatement().executeQuery("select count(*) from orders");
      orders.next();
      HttpResponse<String> rate =
          http.send(HttpRequest.newBuilder(rates).build(), BodyHandlers.ofString());
      return orders.getInt(1)
          + " orders at "
          + (rate.statusCode() == 200 ? rate.body() : "no rate");
    } finally {
      db.close();
    }
  }
}
