package dev.patience.soak;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DuplicatePostTest {
  @Test
  void aClientThatSendsAPostTwiceFailsTheAudit() throws Exception {
    Client honest = new Apache4Client();
    Client repeating =
        new Client() {
          @Override
          public void send(URI uri, byte[] body, Reader reader)
              throws IOException, InterruptedException {
            honest.send(uri, body, reader);
            honest.send(uri, body, reader);
          }

          @Override
          public int closeIdle() {
            return honest.closeIdle();
          }
        };
    Service service = new Service();
    Load load = new HttpLoad("repeating", repeating, service, service.port());
    Findings findings = new Findings();
    Calls calls = new Calls(new Watchdog(findings), findings);
    Random random = new Random(1);

    await()
        .atMost(ofSeconds(60))
        .pollInterval(ofMillis(1))
        .untilAsserted(
            () -> {
              load.call(calls, random);
              load.audit(findings);
              StringWriter report = new StringWriter();
              findings.report(new PrintWriter(report));
              assertThat(report.toString()).contains("arrived 2 times");
            });
  }
}
