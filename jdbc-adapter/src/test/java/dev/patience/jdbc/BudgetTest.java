package dev.patience.jdbc;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.patience.BudgetAudit;
import dev.patience.Budgeted;
import dev.patience.Deadline;
import dev.patience.Retrier;
import dev.patience.TestClock;
import dev.patience.jdbc.hikari.HikariBudget;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

/** It runs alone, since drivers read the JVM's login timeout, which a started Hikari pool sets. */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
class BudgetTest {
  private static final String UNUSED_URL = "jdbc:postgresql://127.0.0.1/db";

  @BeforeEach
  @AfterEach
  void clearTheJvmsLoginTimeout() {
    DriverManager.setLoginTimeout(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "jdbc:postgresql://h/db | unbounded",
        "jdbc:postgresql://h/db?connectTimeout=5 | unbounded",
        "jdbc:postgresql://h/db?socketTimeout=5 | 15 s",
        "jdbc:postgresql:db?socketTimeout=5 | 15 s",
        "jdbc:postgresql://h/db?socketTimeout=5000 | 5010 s",
        "jdbc:postgresql://h/db?sockettimeout=5 | unbounded",
        "jdbc:postgresql://h/db?socketTimeout=9&socketTimeout=%35 | 15 s",
        "jdbc:postgresql://a,b/db?socketTimeout=5&connectTimeout=2 | 14 s",
        "jdbc:postgresql://a,b/db?socketTimeout=5&connectTimeout=2&targetServerType=preferSecondary | 28 s",
        "jdbc:postgresql://h/db?loginTimeout=60 | 60 s",
        "jdbc:postgresql://h/db?loginTimeout=2.5 | 2.5 s",
        "jdbc:postgresql://h/db?socketTimeout=5s | unknown",
        "jdbc:mariadb://h/db | unbounded",
        "jdbc:mariadb://h/db?socketTimeout=5000 | 35 s",
        "jdbc:mariadb://a,b/db?socketTimeout=5&connectTimeout=10 | 30 ms",
        "jdbc:mariadb:sequential://a,b/db?socketTimeout=5 | unknown",
        "jdbc:mysql://h/db?socketTimeout=5000 | unbounded",
        "jdbc:mysql://h/db?socketTimeout=5000&connectTimeout=2000 | 7 s",
        "jdbc:mysql://(host=h,socketTimeout=1000)/db?connectTimeout=2000 | 3 s",
        "jdbc:mysql://h/db?socketTimeout=5&connectTimeout=2&autoReconnect=yes | unknown",
        "jdbc:mysql://a,b/db?socketTimeout=5&connectTimeout=2 | unknown",
        "jdbc:sqlserver://h | unbounded",
        "jdbc:sqlserver://h;SOCKETTIMEOUT=5000 | 20 s",
        "jdbc:sqlserver://h;password={a;socketTimeout=1};loginTimeout=3 | unbounded",
        "jdbc:oracle:thin:@h:1521/db | unknown"
      })
  void aUrlIsReadInItsDriversUnitsAndDefaults(String url, String worstCase) {
    assertThat(audit(JdbcUrlBudget.of(url)).toString()).contains("\ndb    " + worstCase + " ");
  }

  @Test
  void theJvmsLoginTimeoutCountsForTheDriversThatReadIt() {
    DriverManager.setLoginTimeout(3);
    assertThat(audit(JdbcUrlBudget.of("jdbc:sqlserver://h")).toString())
        .contains("3 s loginTimeout");
    assertThat(audit(JdbcUrlBudget.of("jdbc:mariadb://h/db")).toString())
        .contains("3 s connectTimeout");
    assertThat(audit(JdbcUrlBudget.of(UNUSED_URL)).toString()).contains("10 s connectTimeout");
  }

  @Test
  void propertiesCountWithTheirDefaults() {
    Properties defaults = new Properties();
    defaults.setProperty("loginTimeout", "5");
    audit(JdbcUrlBudget.of(UNUSED_URL, new Properties(defaults))).assertFits();
  }

  @ParameterizedTest
  @CsvSource({
    "POSTGRES,socketTimeout=7", "POSTGRES,SocketTimeout=7",
        "POSTGRES,socketTimeout=7&socketTimeout=8",
    "MARIADB,socketTimeout=7000", "MARIADB,SocketTimeout=7000",
        "MARIADB,socketTimeout=7000&socketTimeout=8000",
    "MYSQL,socketTimeout=7000", "MYSQL,SocketTimeout=7000",
        "MYSQL,socketTimeout=7000&socketTimeout=8000"
  })
  void theAuditReadsTheTimeoutThatARealConnectionGets(Server server, String query)
      throws SQLException {
    try (Fixture rig = new Fixture(server);
        Connection real =
            DriverManager.getConnection(
                rig.url() + "?" + query, rig.database.user(), rig.database.password())) {
      int seconds = real.getNetworkTimeout() / 1000;
      assertThat(audit(JdbcUrlBudget.of(rig.url() + "?" + query)).toString())
          .contains((seconds == 0 ? "+ no" : "+ " + seconds + " s") + " socketTimeout");
    }
  }

  @Timeout(value = 20)
  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:postgresql://127.0.0.1:%d/db?user=u&", "jdbc:mariadb://127.0.0.1:%d/db?user=u&",
        "jdbc:mysql://127.0.0.1:%d/db?user=u&", "jdbc:sqlserver://127.0.0.1:%d;user=u;"
      })
  void theSuggestedSettingsPassAndEndASilentHandshake(String template) throws Exception {
    try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getByName("127.0.0.1"))) {
      StringBuilder url = new StringBuilder(String.format(template, silent.getLocalPort()));
      String table =
          BudgetAudit.callerWaits(ofSeconds(2))
              .add("db", JdbcUrlBudget.of(url.toString()))
              .toString();
      Matcher setting = Pattern.compile("(\\w+Timeout) = (\\d+)").matcher(table);
      while (setting.find()) {
        url.append(setting.group(1))
            .append('=')
            .append(setting.group(2))
            .append(template.charAt(template.length() - 1));
      }
      BudgetAudit.callerWaits(ofSeconds(2))
          .add("db", JdbcUrlBudget.of(url.toString()))
          .assertFits();
      assertThatThrownBy(() -> DriverManager.getConnection(url.toString()))
          .isInstanceOf(SQLException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:postgresql://localhost:5432;password=hunter2/d",
        "jdbc:postgresql://u:hunter2/x@localhost",
        "jdbc:postgresql://localhost/d?service=x;password=hunter2",
        "jdbc:postgresql://h/db?password=hunter2",
        "jdbc:postgresql://h?password=hunter2",
        "jdbc:postgresql://h/a/b?password=hunter2",
        "jdbc:postgresql://u:hunter2@h/db",
        "jdbc:postgresql://h/db?socketTimeout=1;password=hunter2",
        "jdbc:postgresql://h/db?loginTimeout=hunter2",
        "jdbc:mariadb://u:hunter2@h/db",
        "jdbc:mariadb:hunter2",
        "jdbc:mariadb://h/db?socketTimeout=hunter2",
        "jdbc:mysql://u:hunter2@h/db",
        "jdbc:mysql:hunter2",
        "jdbc:mysql://h/db?socketTimeout=hunter2",
        "jdbc:sqlserver://h;password={hunter2",
        "jdbc:oracle:thin:u/hunter2@h",
        "hunter2"
      })
  void noPasswordIsPrintedOrLogged(String url) {
    List<String> printed = new ArrayList<>();
    Handler driversLog =
        new Handler() {
          @Override
          public void publish(LogRecord line) {
            printed.add(new SimpleFormatter().format(line));
          }

          @Override
          public void flush() {}

          @Override
          public void close() {}
        };
    Logger.getLogger("").addHandler(driversLog);
    try {
      printed.add(audit(JdbcUrlBudget.of(url)).toString());
    } finally {
      Logger.getLogger("").removeHandler(driversLog);
    }
    assertThat(printed).noneMatch(line -> line.contains("hunter2"));
  }

  @Test
  void anUnwrappedPoolCountsItsWaitAndOneValidation() {
    HikariConfig config = new HikariConfig();
    assertThat(audit(HikariBudget.of(config)).toString())
        .contains("35 s", "Would fit with connectionTimeout = 25000 ms");
    config.setConnectionTimeout(25_000);
    audit(HikariBudget.of(config)).assertFits();
    config.setConnectionTimeout(0);
    assertThat(audit(HikariBudget.of(config)).toString()).contains("unbounded");
  }

  @Test
  void aPoolThatStartsOnItsFirstCallersThreadIsUnbounded() {
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setConnectionTimeout(1000);
      assertThat(audit(HikariBudget.of(pool)).toString())
          .contains("unbounded", "initializationFailTimeout = -1");
      pool.setInitializationFailTimeout(-1);
      audit(HikariBudget.of(pool)).assertFits();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aWrappedDataSourcePassesOnlyUnderADeadline(Pool pool) throws SQLException {
    try (Fixture rig = new Fixture(Server.POSTGRES)) {
      BudgetAudit audit = audit(rig.wrap(pool.create(Server.POSTGRES, rig.url(), "u", "hunter2")));
      assertThat(audit.fits()).isFalse();
      assertThat(audit.toString())
          .contains("statements (unbounded)", "an enforced deadline = 27 s");
      audit.enforcedDeadline(ofSeconds(27)).assertFits();
      assertThat(rig.proxy.connections()).isEmpty();
    }
  }

  @Test
  void aDataSourceThatStaysOnTheCallersThreadIsUnknownUntilItIsHandedOff() {
    DataSource subclass = new HikariDataSource() {};
    assertThat(audit(DeadlineDataSource.wrap(subclass)).enforcedDeadline(ofSeconds(27)).toString())
        .contains("cannot be checked", "handOff()");
    audit(DeadlineDataSource.builder(subclass).handOff().build())
        .enforcedDeadline(ofSeconds(27))
        .assertFits();
  }

  @ParameterizedTest
  @EnumSource(names = {"NONE", "HIKARI", "DBCP2"})
  void aUsersRetrierThatOutlastsItsCallersIsReportedOnce(Pool pool) throws SQLException {
    var logger = (ch.qos.logback.classic.Logger) LoggerFactory.getLogger(BudgetAudit.class);
    ListAppender<ILoggingEvent> log = new ListAppender<>();
    log.start();
    logger.setLevel(Level.WARN);
    logger.addAppender(log);
    String name = "slow " + pool;
    Retrier slow = Retrier.builder(name).attemptTimeout(ofSeconds(60)).build();
    try (Fixture rig = new Fixture(Server.POSTGRES);
        TestClock clock = TestClock.attach()) {
      DeadlineDataSource db =
          rig.wrap(
              pool.create(Server.POSTGRES, rig.url(), rig.database.user(), rig.database.password()),
              builder -> builder.retrier(slow));
      for (int i = 0; i < 45; i++) {
        db.getConnection(Deadline.after(ofSeconds(10))).close();
        clock.advance(ofSeconds(5));
      }
    } finally {
      logger.detachAppender(log);
    }
    assertThat(log.list)
        .filteredOn(line -> line.getFormattedMessage().startsWith(name))
        .singleElement()
        .asString()
        .contains("240 s", "10 s left");
  }

  private static BudgetAudit audit(Budgeted subject) {
    return BudgetAudit.callerWaits(ofSeconds(30)).add("db", subject);
  }
}
