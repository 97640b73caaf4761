package dev.patience.jdbc;

import static dev.patience.jdbc.Fixture.assertEndedAt;
import static dev.patience.jdbc.Fixture.execute;
import static dev.patience.jdbc.Fixture.query;
import static dev.patience.jdbc.Fixture.selectOne;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import com.microsoft.sqlserver.jdbc.SQLServerDataSource;
import dev.patience.rig.FaultProxy;
import dev.patience.rig.PgBouncer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.mariadb.jdbc.pool.Pools;

/** The quirks of single drivers and servers in connecting. */
class DialectTest {
  @ParameterizedTest
  @CsvSource({"MARIADB,NONE", "MARIADB,HIKARI", "MYSQL,NONE", "MYSQL,HIKARI"})
  void theUsersSocketTimeoutIsSetBack(Server server, Pool pool) throws SQLException {
    try (Fixture rig = new Fixture(server);
        Connection connection =
            rig.wrap(at(rig, pool, rig.url() + "?socketTimeout=77000")).getConnection()) {
      assertThat(connection.getNetworkTimeout()).isEqualTo(77_000);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "MYSQL"})
  void credentialsInTheUrlAreUsed(Server server) throws SQLException {
    try (Fixture rig = new Fixture(server)) {
      String url =
          rig.url() + "?user=" + rig.database.user() + "&password=" + rig.database.password();
      try (Connection connection = rig.wrap(server.driversOwn(url, null, null)).getConnection()) {
        assertThat(query(connection, "select current_user()")).startsWith(rig.database.user());
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "MYSQL,jdbc:mysql:,?autoReconnect=true",
    "MYSQL,jdbc:mysql:loadbalance:,''",
    "MARIADB,jdbc:mariadb:sequential:,''"
  })
  void aDriversOwnReconnectDoesNotBringTheHandshakesBoundBack(
      Server server, String scheme, String settings) throws SQLException {
    try (Fixture rig = new Fixture(server)) {
      String url = scheme + rig.url().substring(rig.url().indexOf("//")) + settings;
      DeadlineDataSource db =
          rig.wrap(at(rig, Pool.NONE, url), builder -> builder.limit(ofSeconds(2)));
      try (Connection connection = db.getConnection()) {
        String session = query(connection, "select connection_id()");
        rig.proxy.resetLinks();
        await()
            .ignoreExceptions()
            .until(() -> !query(connection, "select connection_id()").equals(session));
        int links = rig.proxy.connections().size();

        execute(connection, server.sleep(2.5));

        assertThat(rig.proxy.connections()).hasSize(links);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "MYSQL"})
  void idleConnectionsThatDiedSilentlyAreReplacedInTime(Server server) throws Exception {
    try (Fixture rig = new Fixture(server)) {
      DeadlineDataSource db = rig.wrap(Pool.HIKARI);
      List<Connection> loans = new ArrayList<>();
      while (loans.size() < 10) {
        loans.add(db.getConnection());
      }
      for (Connection loan : loans) {
        loan.close();
      }
      rig.proxy.killLinks();
      Thread.sleep(600); // Hikari trusts a connection for 500 ms.

      assertThat(selectOne(db, 4000)).isLessThan(ofSeconds(4));
    }
  }

  @Test
  void aStallInsideTlsEndsAtTheDeadlineAndLeavesNoThread() throws Exception {
    try (Fixture rig = new Fixture(Server.POSTGRES_TLS);
        ServerSocket stalling = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      FutureTask<byte[]> heard = new FutureTask<>(() -> agreeToTlsAndFallSilent(stalling));
      new Thread(heard).start();
      DeadlineDataSource db =
          rig.wrap(at(rig, Pool.NONE, rig.database.url(stalling.getLocalPort())));

      long start = System.nanoTime();
      assertThatThrownBy(() -> selectOne(db, 1500)).isInstanceOf(SQLTimeoutException.class);

      assertEndedAt(start, 1500);
      await().until(() -> rig.threadsInDriver().isEmpty() && heard.isDone());
      assertThat(heard.get()).as("a TLS handshake record").startsWith(22);
    }
  }

  @Test
  void aFullPgBouncerIsCrowdedThoughItsStateIsThatOfAWrongPassword() throws SQLException {
    try (PgBouncer bouncer = PgBouncer.create(1);
        Connection only = bouncer.connect()) {
      SQLException full = catchThrowableOfType(bouncer::connect, SQLException.class);

      assertThat(full.getSQLState()).isEqualTo("08P01");
      assertThat(ConnectFailure.of(full)).isEqualTo(ConnectFailure.CROWDED);
    }
  }

  @Test
  void aSilentHandshakeOfSqlServersDriverEndsAtTheLimitAndFreesItsSockets() throws SQLException {
    try (Fixture rig = new Fixture(Server.H2)) {
      rig.proxy.silent();
      DeadlineDataSource db =
          rig.wrap(
              at(rig, Pool.HIKARI, sqlServerUrl(rig.proxy)),
              builder -> builder.limit(ofSeconds(2)));

      long start = System.nanoTime();
      assertThatThrownBy(db::getConnection).isInstanceOf(SQLTimeoutException.class);

      assertEndedAt(start, 2000);
      await()
          .atMost(ofSeconds(30))
          .until(() -> !rig.proxy.connections().isEmpty() && rig.proxy.openConnections() == 0);
    }
  }

  @Test
  void sqlServersOwnDataSourceLetsTheCallerGoOnTimeAndFreesItsSockets() throws SQLException {
    try (Fixture rig = new Fixture(Server.H2)) {
      rig.proxy.silent();
      SQLServerDataSource own = new SQLServerDataSource();
      own.setURL(sqlServerUrl(rig.proxy));
      DeadlineDataSource db = rig.wrap(own);

      long start = System.nanoTime();
      assertThatThrownBy(() -> selectOne(db, 1000)).isInstanceOf(SQLTimeoutException.class);

      assertEndedAt(start, 1000);
      await()
          .atMost(ofSeconds(30))
          .until(() -> !rig.proxy.connections().isEmpty() && rig.proxy.openConnections() == 0);
      assertThat(own.getSocketTimeout()).isZero();
    }
  }

  @Test
  void attemptsShareThePoolInsideMariaDbsDriver() throws SQLException {
    try (Fixture rig = new Fixture(Server.MARIADB)) {
      String url = rig.url() + "?pool=true&maxPoolSize=1&poolName=" + rig.name;
      for (int millis : List.of(5000, 6000)) {
        Dialect.ofUrl(url)
            .connect(
                Address.of(url, new Login(rig.database.user(), rig.database.password())), millis)
            .close();
      }
      assertThat(rig.proxy.connections()).hasSize(1);
    } finally {
      Pools.close();
    }
  }

  private static String sqlServerUrl(FaultProxy proxy) {
    return "jdbc:sqlserver://127.0.0.1:" + proxy.port() + ";encrypt=false";
  }

  private static DataSource at(Fixture rig, Pool pool, String url) {
    return pool.create(rig.server, url, rig.database.user(), rig.database.password());
  }

  /** Returns what the client sent after that, once it has hung up. */
  private static byte[] agreeToTlsAndFallSilent(ServerSocket server) throws Exception {
    try (Socket client = server.accept()) {
      client.getInputStream().readNBytes(8);
      client.getOutputStream().write('S');
      return client.getInputStream().readAllBytes();
    }
  }
}
