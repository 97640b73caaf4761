package dev.patience.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.sqlserver.jdbc.SQLServerException;
import java.net.SocketException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLTransientConnectionException;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectFailureTest {
  @ParameterizedTest
  @CsvSource({
    "08001,0,PASSING",
    "08000,0,PASSING",
    "08S01,0,PASSING",
    "57P03,0,PASSING",
    "90067,90067,PASSING",
    "53300,0,CROWDED",
    "08004,1040,CROWDED",
    "HY000,1040,CROWDED",
    "42000,1226,CROWDED",
    "28P01,0,PERMANENT",
    "28000,1045,PERMANENT",
    "3D000,0,PERMANENT",
    "42000,1049,PERMANENT",
    "42000,1044,PERMANENT",
    "08004,0,PERMANENT",
    "90149,90149,UNKNOWN",
    "S0001,18456,PERMANENT",
    "08001,18456,PERMANENT",
    ",0,UNKNOWN"
  })
  void theStateAndCodeDecideWhateverTheClassSays(String state, int code, ConnectFailure kind) {
    assertThat(ConnectFailure.of(new SQLNonTransientConnectionException("", state, code)))
        .isEqualTo(kind);
  }

  @ParameterizedTest
  @ValueSource(
      ints = {
        64, 233, 4060, 4221, 10053, 10054, 10928, 10929, 40020, 40143, 40166, 40197, 40501, 40540,
        40613, 42108, 42109, 49918, 49919, 49920
      })
  void sqlServersTransientCodesMayPassOnItsDriverOnly(int code)
      throws ReflectiveOperationException {
    var constructor =
        SQLServerException.class.getDeclaredConstructor(
            String.class, String.class, int.class, Throwable.class);
    constructor.setAccessible(true);

    assertThat(ConnectFailure.of(constructor.newInstance("", "S0001", code, null)).mayPass())
        .isTrue();
    assertThat(ConnectFailure.of(new SQLException("", "S0001", code)).mayPass()).isFalse();
  }

  @Test
  void aPermanentCauseOutweighsAWrapperThatLooksPassing() {
    SQLException wrongPassword = new SQLException("", "28000", 1045);
    Throwable untrusted = new SSLHandshakeException("").initCause(new CertificateException());

    assertThat(ConnectFailure.of(new SQLTransientConnectionException("", "08001", wrongPassword)))
        .isEqualTo(ConnectFailure.PERMANENT);
    assertThat(ConnectFailure.of(new SQLException("", "08006", untrusted)))
        .isEqualTo(ConnectFailure.PERMANENT);
  }

  @Test
  void aNetworkFailureWithNoStateMayPassAndACycleOfCausesEnds() {
    SocketException reset = new SocketException();
    SQLException failure = new SQLException(reset);
    reset.initCause(failure);

    assertThat(ConnectFailure.of(failure)).isEqualTo(ConnectFailure.PASSING);
  }
}
