package dev.patience.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** These URLs are only parsed: nothing connects. */
class JdbcUrlTest {
  @Test
  void theProxyReplacesTheServerAndOtherSettingsStay() {
    JdbcUrl url =
        new JdbcUrl(" JDBC:PostgreSQL://db.example/app?user=ann&Password=a%26b&sslmode=require ");
    assertThat(url.host).isEqualTo("db.example");
    assertThat(url.port).isEqualTo(5432);
    assertThat(url.setting("password")).contains("a&b");
    assertThat(url.through(7, Map.of()))
        .isEqualTo("jdbc:postgresql://127.0.0.1:7/app?sslmode=require");
  }

  @Test
  void anOverrideReplacesTheSameSettingInAnyCase() {
    JdbcUrl url = new JdbcUrl("jdbc:h2:tcp://[::1]:9000/mem:app;USER=sa;network_timeout=1");
    assertThat(url.port).isEqualTo(9000);
    assertThat(url.through(7, Map.of("NETWORK_TIMEOUT", "6")))
        .isEqualTo("jdbc:h2:tcp://127.0.0.1:7/mem:app;NETWORK_TIMEOUT=6");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "jdbc:mysql://db/app?password=s3cret | has a driver for",
        "jdbc:h2:mem:app;PASSWORD=s3cret | needs a server",
        "jdbc:postgresql://ann:s3cret@db/app | go after the database's name",
        "jdbc:postgresql://a,b/app?password=s3cret | one host",
        "jdbc:postgresql://db:s3cret/app | host and port",
        "jdbc:postgresql://db:70000/app?password=s3cret | from 1 to 65535",
        "jdbc:postgresql://db/app;password=s3cret | database's name",
        "jdbc:postgresql://db/app?user=ann;password=s3cret | separate the settings with &",
        "jdbc:postgresql://db/app?user=ann&password=s3cret% | as %25",
        "jdbc:postgresql://db/app?port=1&password=s3cret | bypass the proxy",
        "jdbc:postgresql://db/app?password=s3cret | no user"
      })
  void aBadUrlIsExplainedWithoutItsPassword(String url, String cause) {
    assertThatThrownBy(() -> Target.parse(url, null))
        .isInstanceOf(UnusableDatabase.class)
        .hasMessageContaining(cause)
        .hasMessageNotContaining("s3cret");
  }
}
