package dev.patience.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class HeaderPropertiesTest {
  @Property(seed = "1", tries = 500)
  void noTextBreaksAParser(
      @ForAll long number, @ForAll String text, @ForAll DeadlineHeader header) {
    for (String value : List.of(text, number + text, number + "9", number + "." + number)) {
      assertThat(header.shortestIn(value)).isNotNegative();
      assertThat(RetryAfter.parse(value, text, Instant.EPOCH).isNegative()).isFalse();
    }
  }
}
