package dev.patience.demo;

import static dev.patience.demo.Terminal.pad;
import static dev.patience.demo.Terminal.setting;
import static java.time.Duration.ofMillis;

import dev.patience.jdbc.DeadlineDataSource;
import dev.patience.jdbc.hikari.DeadlineHikari;
import dev.patience.rig.FaultProxy;
import java.time.Duration;
import java.util.concurrent.Future;

/** Times the first visitor after a quiet spell, without and with keep-warm. */
final class WarmScene {
  private static final int CASE_COLUMNS = 52;
  private static final int RESULT_COLUMNS = 20;
  private static final Duration HANDSHAKE = ofMillis(500);
  private static final Duration INTERVAL = ofMillis(800);

  /** Long enough for a probe to come, find a dead connection and replace it. */
  private static final Duration QUIET = Duration.ofSeconds(4);

  private final Target target;
  private final Terminal terminal;

  WarmScene(Stage stage) {
    target = stage.target;
    terminal = stage.terminal;
  }

  void play() throws Exception {
    terminal.heading(
        String.format(
            "The first visitor after %s of quiet: minimumIdle is 0, and a handshake takes %s",
            setting(QUIET), setting(HANDSHAKE)));
    terminal.line("");
    print("The pool", "Left alone", "Kept warm");
    print("-".repeat(CASE_COLUMNS - 2), "-".repeat(RESULT_COLUMNS - 2), "-".repeat(18));
    Future<String> unused = visit(false, false);
    Future<String> unusedWarm = visit(false, true);
    Future<String> dead = visit(true, false);
    Future<String> deadWarm = visit(true, true);
    print("Has never been used", unused.get(), unusedWarm.get());
    print("Had a connection, which died silently", dead.get(), deadWarm.get());
  }

  private Future<String> visit(boolean linkDies, boolean keptWarm) {
    return Stage.inBackground(
        () -> {
          try (Trial trial =
              new Trial(target, p -> p.slowHandshake(HANDSHAKE), p -> pool(p, keptWarm))) {
            if (linkDies) {
              Target.query(trial.source);
              Thread.sleep(HANDSHAKE.multipliedBy(2).toMillis()); // Lets the first probe end.
              trial.proxy.killLinks();
            }
            Thread.sleep(QUIET.toMillis());
            return trial.call().summary();
          }
        });
  }

  private DeadlineDataSource pool(FaultProxy proxy, boolean keptWarm) {
    DeadlineDataSource.Builder pool = DeadlineHikari.builder(target.coldPool(proxy));
    return (keptWarm ? pool.keepWarm(INTERVAL) : pool).build();
  }

  private void print(String pool, String alone, String warm) {
    terminal.line("  " + pad(pool, CASE_COLUMNS) + pad(alone, RESULT_COLUMNS) + warm);
  }
}
