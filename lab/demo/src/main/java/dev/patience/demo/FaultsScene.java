package dev.patience.demo;

import static dev.patience.demo.Terminal.pad;
import static dev.patience.demo.Terminal.setting;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.patience.rig.FaultProxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** Times one call under each kind of fault, through Hikari and the driver's own DataSource. */
final class FaultsScene {
  private static final int FAULT_COLUMNS = 52;
  private static final int RESULT_COLUMNS = 20;
  private static final int IDLE_CONNECTIONS = 10;

  /** Hikari trusts a connection that was used in the last 500 ms. */
  private static final Duration IDLE_TIME = ofMillis(700);

  /** Keeps the trials' first moments apart, so that none slows another. */
  private static final Duration STAGGER = ofMillis(150);

  private static final Duration WATCH_AFTER_FAILURE = ofMillis(2500);

  private final Target target;
  private final Terminal terminal;
  private final List<Rows> table = new ArrayList<>();

  FaultsScene(Stage stage) {
    target = stage.target;
    terminal = stage.terminal;
  }

  void play() throws Exception {
    terminal.heading(
        "Patience under each fault: default settings, a cold pool, a caller who waits "
            + setting(Trial.CALLER_WAITS));
    terminal.line("");
    print("Fault", "Hikari", "Driver's DataSource");
    print("-".repeat(FAULT_COLUMNS - 2), "-".repeat(RESULT_COLUMNS - 2), "-".repeat(19));

    start(
        this::outage,
        "A silent outage",
        "  attempts begun after the caller left",
        "  sockets open " + setting(WATCH_AFTER_FAILURE) + " later",
        "  the first call after the outage");
    oneCall("Connections in the first 150 ms stay silent", p -> p.silent(ofMillis(150)));
    oneCall("Connections are reset for 150 ms", p -> p.reset(ofMillis(150)));
    oneCall("Connections are reset for 2 s", p -> p.reset(ofSeconds(2)));
    oneCall("Connections are held for 2 s", p -> p.hold(ofSeconds(2)));
    oneCall("Every handshake takes 1.5 s", p -> p.slowHandshake(ofMillis(1500)));
    start(this::deadIdleConnections, "Ten idle pooled connections die silently");
    refusedLogin("Wrong password", target.withWrongPassword());
    refusedLogin("Unknown database", target.withUnknownDatabase());

    for (Rows rows : table) {
      for (int i = 0; i < rows.labels.size(); i++) {
        print(rows.labels.get(i), rows.pooled.get().get(i), rows.direct.get().get(i));
      }
    }
  }

  private void oneCall(String label, Consumer<FaultProxy> fault) throws InterruptedException {
    start(pooled -> timeOneCall(target, pooled, fault), label);
  }

  private void refusedLogin(String label, Optional<Target> mistaken) throws InterruptedException {
    start(
        pooled ->
            mistaken.isPresent()
                ? timeOneCall(mistaken.get(), pooled, FaultProxy::heal)
                : List.of("embedded H2 only"),
        label);
  }

  private static List<String> timeOneCall(Target target, boolean pooled, Consumer<FaultProxy> fault)
      throws SQLException {
    try (Trial trial = new Trial(target, pooled, fault)) {
      return List.of(trial.call().summary());
    }
  }

  private List<String> outage(boolean pooled) throws SQLException, InterruptedException {
    try (Trial trial = new Trial(target, pooled, FaultProxy::silent)) {
      Outcome during = trial.call();
      Thread.sleep(WATCH_AFTER_FAILURE.toMillis());
      long late =
          trial.proxy.connections().stream()
              .filter(connection -> connection.acceptedAt() - during.endedAt > 0)
              .count();
      int open = trial.proxy.openConnections();
      trial.proxy.heal();
      return List.of(
          during.summary(), Long.toString(late), Integer.toString(open), trial.call().summary());
    }
  }

  private List<String> deadIdleConnections(boolean pooled)
      throws SQLException, InterruptedException {
    if (!pooled) {
      return List.of("has no pool");
    }
    try (Trial trial = new Trial(target, true, FaultProxy::heal)) {
      List<Connection> borrowed = new ArrayList<>();
      while (borrowed.size() < IDLE_CONNECTIONS) {
        borrowed.add(trial.source.getConnection());
      }
      for (Connection connection : borrowed) {
        connection.close();
      }
      trial.proxy.killLinks();
      Thread.sleep(IDLE_TIME.toMillis());
      return List.of(trial.call().summary());
    }
  }

  private void start(Experiment experiment, String... labels) throws InterruptedException {
    table.add(new Rows(List.of(labels), launch(experiment, true), launch(experiment, false)));
  }

  private static Future<List<String>> launch(Experiment experiment, boolean pooled)
      throws InterruptedException {
    Thread.sleep(STAGGER.toMillis());
    return Stage.inBackground(() -> experiment.run(pooled));
  }

  private void print(String fault, String pooled, String direct) {
    terminal.line("  " + pad(fault, FAULT_COLUMNS) + pad(pooled, RESULT_COLUMNS) + direct);
  }

  /** Gives one cell for each of its rows. */
  private interface Experiment {
    List<String> run(boolean pooled) throws Exception;
  }

  private static final class Rows {
    final List<String> labels;
    final Future<List<String>> pooled;
    final Future<List<String>> direct;

    Rows(List<String> labels, Future<List<String>> pooled, Future<List<String>> direct) {
      this.labels = labels;
      this.pooled = pooled;
      this.direct = direct;
    }
  }
}
