package dev.patience.rig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatabaseTest {
  @ParameterizedTest
  @ValueSource(strings = {"postgres", "h2"})
  void answersThroughTheProxy(String kind) throws Exception {
    Database db = shared(kind);
    try (FaultProxy proxy = FaultProxy.to(db.port())) {
      try (Connection connection =
          DriverManager.getConnection(db.url(proxy.port()), db.user(), db.password())) {
        assertThat(query(connection, "select 6 * 7")).isEqualTo("42");
        assertThat(proxy.openConnections()).isOne();
      }
      await().until(() -> proxy.openConnections() == 0);
    }
  }

  @ParameterizedTest
  @CsvSource({"postgres, 28P01", "h2, 28000"})
  void refusesAWrongPassword(String kind, String state) {
    Database db = shared(kind);
    assertRefused(db.url(db.port()), db.user(), "wrong", state);
  }

  @ParameterizedTest
  @CsvSource({"postgres, 3D000", "h2, 90149"})
  void refusesAnUnknownDatabase(String kind, String state) {
    Database db = shared(kind);
    assertRefused(db.url(db.port(), "unknown"), db.user(), db.password(), state);
  }

  /** On Linux, a server that listened on every address would hold its port on 127.0.0.2 too. */
  @ParameterizedTest
  @ValueSource(strings = {"postgres", "h2"})
  @EnabledOnOs(OS.LINUX)
  void listensOnOneAddressOnly(String kind) {
    int port = shared(kind).port();
    assertThatCode(() -> new ServerSocket(port, 1, InetAddress.getByName("127.0.0.2")).close())
        .doesNotThrowAnyException();
  }

  @Test
  void postgresKeepsItsPortAndDataOverARestartAndLeavesNothingWhenClosed() throws Exception {
    Postgres db = Postgres.create();
    Path data;
    try (db) {
      try (Connection connection = db.connect()) {
        connection.createStatement().execute("create table kept as select 7");
        assertThat(query(connection, "show max_connections")).isEqualTo("300");
        data = Path.of(query(connection, "show data_directory"));
      }
      db.stop();
      assertRefused(db.url(db.port()), db.user(), db.password(), "08001");
      db.start();
      try (Connection connection = db.connect()) {
        assertThat(query(connection, "select * from kept")).isEqualTo("7");
      }
    }
    assertRefused(db.url(db.port()), db.user(), db.password(), "08001");
    assertThat(data.getParent()).doesNotExist();
    db.close();
  }

  @Test
  void h2KeepsItsDataBetweenConnectionsUntilClosed() throws Exception {
    H2 db = H2.create();
    try (db) {
      try (Connection connection = db.connect()) {
        connection.createStatement().execute("create table kept as select 7");
      }
      try (Connection connection = db.connect()) {
        assertThat(query(connection, "select * from kept")).isEqualTo("7");
        assertThat(Threads.runningIn("org.h2.")).isEmpty();
      }
    }
    assertThatThrownBy(() -> new Socket(Loopback.HOST, db.port()).close())
        .isInstanceOf(ConnectException.class);
    db.close();
  }

  private static Database shared(String kind) {
    return kind.equals("h2") ? H2.shared() : Postgres.shared();
  }

  private static void assertRefused(String url, String user, String password, String state) {
    assertThatThrownBy(() -> DriverManager.getConnection(url, user, password).close())
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo(state));
  }

  private static String query(Connection connection, String sql) throws SQLException {
    try (ResultSet rows = connection.createStatement().executeQuery(sql)) {
      rows.next();
      return rows.getString(1);
    }
  }
}
