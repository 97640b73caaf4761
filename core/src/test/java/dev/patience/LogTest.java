package dev.patience;

import static dev.patience.Script.fails;
import static dev.patience.Script.succeeds;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import ch.qos.logback.classic.spi.ILoggingEvent;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LogTest extends OnTestClock {
  @RegisterExtension final CapturedLog log = new CapturedLog("dev.patience");

  @BothModes
  void aCallThatSucceedsLogsNothingEvenAfterARetry(Mode mode) {
    play(mode, every(1).build(), fails(), succeeds(1));
    assertThat(lines()).isEmpty();
  }

  @BothModes
  void aFailureThatThePolicyLeavesAloneIsNotLogged(Mode mode) {
    play(mode, every(1).retryOn(failure -> false).build(), fails());
    assertThat(lines()).isEmpty();
  }

  @BothModes
  void aCallThatGaveUpLogsItsMessageAndNotItsCause(Mode mode) {
    Script call = play(mode, every(1).build(), fails(new IOException("password=secret")));
    assertThat(lines()).containsExactly(call.message());
    assertThat(log.list.get(0).getThrowableProxy()).isNull();
  }

  @Test
  void nestedRetriersLogOneLine() {
    Retrier inner = every(1).build();
    Retrier.Action<IOException> failing =
        attempt -> {
          throw new IOException();
        };
    assertThat(catchThrowable(() -> every(1).build().run(attempt -> inner.run(failing))))
        .isInstanceOf(IOException.class);
    assertThat(lines()).hasSize(1);
  }

  @BothModes
  void anOutageLogsFiveLinesAndLaterTheCountOfTheRest(Mode mode) {
    Retrier retrier = every(1).maxAttempts(1).build();
    for (int i = 0; i < 1000; i++) {
      play(mode, retrier.forTarget("host" + i), fails());
    }
    assertThat(lines()).hasSize(5);
    clock.advance(ofSeconds(10));
    play(mode, retrier, fails());
    assertThat(lines()).hasSize(6).last().asString().contains("left out: 995.");
  }

  private List<String> lines() {
    return log.list.stream().map(ILoggingEvent::getFormattedMessage).collect(Collectors.toList());
  }
}
