package dev.patience.http.servlet;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import javax.servlet.http.HttpServletRequest;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequestViewTest {
  @ParameterizedTest
  @CsvSource({
    "127.0.0.1, true",
    "0:0:0:0:0:0:0:1, true",
    "[::1], true",
    "10.0.0.1, false",
    "localhost, false",
    "127.0.0.256, false",
    "'', false",
    ", false"
  })
  void onlyALiteralCountsAsAnAddress(String text, boolean loopback) {
    HttpServletRequest request =
        (HttpServletRequest)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {HttpServletRequest.class},
                (proxy, method, arguments) -> text);
    assertThat(new RequestView(request).remoteAddress().isLoopbackAddress()).isEqualTo(loopback);
  }
}
