package dev.patience.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.patience.Deadline;
import dev.patience.TestClock;
import java.sql.Connection;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.dao.QueryTimeoutException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.StatementCallback;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.transaction.support.TransactionTemplate;

/** To translate a failure, Spring borrows a connection, which after a timeout it cannot get. */
class JdbcTemplateTest {
  @ParameterizedTest
  @ValueSource(strings = {"pool", "router", "lazy"})
  void aTimeoutSpoilsNoLaterTranslation(String bean) {
    Starter.PLAIN
        .withUserConfiguration(DataSourcesTest.Tenants.class)
        .run(
            context -> {
              JdbcTemplate jdbc = new JdbcTemplate(context.getBean(bean, DataSource.class));
              jdbc.execute("create table once (id int primary key) as select 1");

              try (TestClock clock = TestClock.attach();
                  Deadline.Scope scope = Deadline.after(Duration.ofMinutes(1)).attach()) {
                StatementCallback<Boolean> tooLate =
                    statement -> {
                      clock.advance(Duration.ofMinutes(2));
                      return statement.execute("select 1");
                    };
                assertThatThrownBy(() -> jdbc.execute(tooLate))
                    .isInstanceOf(QueryTimeoutException.class);
                assertThatThrownBy(context.getBean("pool", DataSource.class)::getConnection)
                    .isInstanceOf(SQLTimeoutException.class);
              }
              assertThatThrownBy(() -> jdbc.execute("insert into once values (1)"))
                  .isInstanceOf(DuplicateKeyException.class);
            });
  }

  @Test
  void aLazyProxyThatHasNeverConnectedLearnsNoDefaultFromTheLookUp() {
    HikariDataSource manual = Starter.pool("manual");
    manual.setAutoCommit(false);
    Starter.PLAIN
        .withBean(DataSource.class, () -> manual)
        .run(
            context -> {
              DataSource lazy;
              try (Deadline.Scope expired = Deadline.after(Duration.ZERO).attach()) {
                lazy = new LazyConnectionDataSourceProxy(context.getBean(DataSource.class));
                assertThatThrownBy(() -> new JdbcTemplate(lazy).execute("select 1"))
                    .isInstanceOf(QueryTimeoutException.class);
              }
              try (Connection connection = lazy.getConnection()) {
                assertThat(connection.getAutoCommit()).isFalse();
              }
            });
  }

  @Test
  void aLazyTransactionThatGetsNoConnectionInTimeFailsWithItsTimeout() {
    Starter.PLAIN
        .withUserConfiguration(DataSourcesTest.Tenants.class)
        .run(
            context -> {
              DataSource lazy = context.getBean("lazy", DataSource.class);
              TransactionTemplate transaction =
                  new TransactionTemplate(new DataSourceTransactionManager(lazy));
              try (Deadline.Scope expired = Deadline.after(Duration.ZERO).attach()) {
                assertThatThrownBy(
                        () ->
                            transaction.executeWithoutResult(
                                status -> new JdbcTemplate(lazy).execute("select 1")))
                    .isInstanceOf(QueryTimeoutException.class);
              }
            });
  }
}
