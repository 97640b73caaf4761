package dev.patience.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AddressTest {
  @ParameterizedTest
  @CsvSource({
    "x://h/d,&,,x://h/d",
    "x://h/d?wait=5,&,5,x://h/d?",
    "x://h/d?WAIT=5&a=b,&,5,x://h/d?a=b",
    "x://h/d?wait=5&wait=6&nowait=1,&,6,x://h/d?nowait=1",
    "x://h/d?password=a;wait=5,&,,x://h/d?password=a;wait=5",
    "x://h/d;Wait=5;A=b,;,5,x://h/d;A=b"
  })
  void aSettingMovesFromTheUrlToTheProperties(
      String url, char separator, String value, String rest) {
    Address address = Address.of(url, new Login("u", null));

    Address changed = address.with("wait", 9, separator);

    assertThat(address.setting("wait", separator)).isEqualTo(value);
    assertThat(changed.url).isEqualTo(rest);
    assertThat(changed.properties()).containsEntry("wait", "9").containsEntry("user", "u");
  }
}
