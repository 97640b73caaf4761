package dev.patience.demo;

import static dev.patience.demo.Terminal.setting;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** The incident: a blip and an outage, each under the old policy and then under Patience. */
final class IncidentScene {
  private static final Duration OUTAGE = Duration.ofDays(1);

  /** Keeps the two faults' first moments apart, so that neither slows the other. */
  private static final Duration HEAD_START = Duration.ofMillis(500);

  private final Target target;
  private final Scale scale;
  private final Terminal terminal;

  IncidentScene(Stage stage) {
    target = stage.target;
    scale = stage.scale;
    terminal = stage.terminal;
  }

  void play() throws Exception {
    terminal.heading("The incident, " + scale.phrase);
    terminal.line(
        "  A browser waits "
            + setting(scale.browserWaits)
            + " for a dashboard. The service's connection pool is cold.");
    terminal.line(
        "  Old policy: a connect timeout of "
            + setting(scale.connectTimeout)
            + " and "
            + Scale.RETRIES
            + " resilience4j retries, up to "
            + setting(scale.oldWorstCase())
            + " in all.");
    terminal.line("  Patience:   DeadlineHttpFilter and DeadlineHikari, with their defaults.");
    terminal.line("");
    terminal.line("  " + Chart.LEGEND);

    Future<Runnable> outage = Stage.inBackground(() -> compare(OUTAGE));
    Thread.sleep(HEAD_START.toMillis());
    terminal.heading(
        "A blip: connections opened in the first " + setting(scale.blip) + " stay silent");
    compare(scale.blip).run();
    terminal.heading("An outage: every connection stays silent");
    outage.get().run();
  }

  /** Replays one fault under both policies, and returns the step that prints them. */
  private Runnable compare(Duration silence) throws Exception {
    try (Replay old = Replay.old(target, scale, silence);
        Replay patient = Replay.patient(target, scale, silence)) {
      old.awaitService();
      patient.awaitService();
      // Work that Patience leaves running after its answer must show too.
      Thread.sleep(Math.max(0, scale.connectTimeout.minus(patient.age()).toMillis()));
      Recording before = new Recording(old);
      Recording after = new Recording(patient);
      Duration span =
          Stream.concat(before.bars.stream(), after.bars.stream())
              .map(bar -> bar.to)
              .reduce(scale.browserWaits, (a, b) -> a.compareTo(b) > 0 ? a : b);
      Chart chart = new Chart(terminal, span);
      return () -> {
        before.print("Old policy", chart);
        after.print("Patience", chart);
      };
    }
  }

  /** A replay as it stood just before it was closed. */
  private final class Recording {
    final List<Bar> bars;
    private final Duration callerLeft;
    private final long lateAttempts;
    private final Outcome work;

    Recording(Replay replay) {
      bars = replay.bars();
      callerLeft = replay.callerLeft();
      lateAttempts = replay.lateAttempts();
      work = replay.awaitService();
    }

    void print(String policy, Chart chart) {
      chart.draw(policy, bars, callerLeft);
      terminal.line("  Attempts begun after the caller left: " + lateAttempts);
      if (work.failure != null) {
        terminal.paragraph("  Error: ", target.describe(work.failure));
      }
    }
  }
}
