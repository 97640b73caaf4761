package dev.patience.example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.MeterRegistry;
import org.junit.jupiter.api.Test;

class ObserveOnlyTest {
  @Test
  void aSlowRequestSucceedsAndIsReported() throws Exception {
    try (RunningExample app =
        new RunningExample("patience.observe-only=true", "patience.server.budget=200ms")) {
      assertThat(app.get("/report?seconds=0.5").statusCode()).isEqualTo(200);

      MeterRegistry meters = app.context.getBean(MeterRegistry.class);
      await()
          .untilAsserted(
              () ->
                  assertThat(meters.find("patience.would.have.cut").timers())
                      .extracting(timer -> timer.getId().getTag("name"))
                      .contains("server", "dataSource"));
    }
  }
}
