package sample;

import dev.patience.Deadline;
import dev.patience.jdbc.DeadlineDataSource;
import java.sql.Connection;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Duration;
import org.hsqldb.jdbc.JDBCDataSource;

/** Runs a statement in time and one too late, and leaves the DataSource open. */
public final class Main {
  public static void main(String[] arguments) throws Exception {
    JDBCDataSource driver = new JDBCDataSource();
    driver.setUrl("jdbc:hsqldb:mem:sample");
    DeadlineDataSource db =
        DeadlineDataSource.builder(driver).keepWarm(Duration.ofMinutes(3)).build();

    try (Deadline.Scope request = Deadline.after(Duration.ofSeconds(30)).attach();
        Connection connection = db.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute("values 1");
      try (Deadline.Scope over = Deadline.after(Duration.ZERO).attach()) {
        statement.execute("values 2");
        throw new AssertionError("A statement ran after its deadline");
      } catch (SQLTimeoutException expected) {
        System.out.println(expected.getMessage());
      }
    }
  }
}
