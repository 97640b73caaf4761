package sample;

import dev.patience.Deadline;
import java.sql.Connection;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import javax.sql.DataSource;
import org.hsqldb.jdbc.JDBCDataSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;

/** Shows that a DataSource bean obeys a deadline, and leaves the application open. */
@EnableAutoConfiguration
public class Main {
  @Bean
  DataSource dataSource() {
    JDBCDataSource driver = new JDBCDataSource();
    driver.setUrl("jdbc:hsqldb:mem:sample");
    return driver;
  }

  public static void main(String[] arguments) throws Exception {
    DataSource db =
        SpringApplication.run(Main.class, "--patience.server.budget=30s").getBean(DataSource.class);
    try (Connection connection = db.getConnection();
        Deadline.Scope over = Deadline.after(Duration.ZERO).attach()) {
      connection.createStatement().execute("values 1");
      throw new AssertionError("A statement ran after its deadline");
    } catch (SQLTimeoutException expected) {
      System.out.println(expected.getMessage());
    }
  }
}
