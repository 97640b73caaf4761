package dev.patience.jdbc;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.sqlserver.jdbc.SQLServerConnection;
import com.microsoft.sqlserver.jdbc.SQLServerDataSource;
import java.io.DataInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.sql.Connection;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** There is no SQL Server to test against, so a stand-in accepts one login. */
class SqlServerLoginTest {
  /** Two options and their values: version 15, and no encryption. */
  private static final String GREETING = "00000b0006 0100110001 ff 0f0000000000 02";

  /** LOGINACK for TDS 7.4, and DONE. */
  private static final String WELCOME =
      "ad0a00 01 74000004 00 0f000000 fd 0000 0000 0000000000000000";

  @ParameterizedTest
  @CsvSource({"'',0", ";socketTimeout=77000,77000"})
  void theUsersSettingsArriveAndTheirTimeoutIsSetBack(String setting, int millis) throws Exception {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      FutureTask<byte[]> login = new FutureTask<>(() -> acceptLogin(server));
      new Thread(login).start();
      SQLServerDataSource own = new SQLServerDataSource();
      own.setURL("jdbc:sqlserver://127.0.0.1:" + server.getLocalPort() + setting);
      own.setEncrypt(false);
      own.setUser("reader");
      own.setDatabaseName("orders");

      try (Connection connection = DeadlineDataSource.wrap(own).getConnection()) {
        Object driver = connection.unwrap(SQLServerConnection.class);
        assertThat(connection.getNetworkTimeout()).isEqualTo(millis);
        assertThat(
                PrivateFields.read(driver, SQLServerConnection.class, "socketTimeoutMilliseconds"))
            .isEqualTo(millis);
      }

      assertThat(login.get())
          .containsSequence("reader".getBytes(UTF_16LE))
          .containsSequence("orders".getBytes(UTF_16LE));
    }
  }

  /** Returns the login packet, once the client has hung up. */
  private static byte[] acceptLogin(ServerSocket server) throws IOException {
    try (Socket client = server.accept()) {
      answer(client, GREETING);
      byte[] login = answer(client, WELCOME);
      client.getInputStream().readAllBytes();
      return login;
    }
  }

  /** Reads one packet, which it returns, and sends these bytes as the whole answer. */
  private static byte[] answer(Socket client, String hex) throws IOException {
    DataInputStream in = new DataInputStream(client.getInputStream());
    byte[] request = in.readNBytes((in.readInt() & 0xffff) - 4);
    String digits = hex.replace(" ", "");
    // The header: a reply, its last packet, the length, and the packet's number.
    String header = String.format("0401%04x00000100", 8 + digits.length() / 2);
    client.getOutputStream().write(new BigInteger(header + digits, 16).toByteArray());
    return request;
  }
}
