package dev.patience.benchmarks.outcomes;

import static java.util.stream.Collectors.toList;

import dev.patience.benchmarks.outcomes.ConnectTrial.Fault;
import dev.patience.benchmarks.report.BarChart;
import dev.patience.benchmarks.report.Estimate;
import dev.patience.benchmarks.report.Report;
import dev.patience.rig.Database;
import dev.patience.rig.Postgres;
import java.io.IOException;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;

/** Puts every contender through the same faults, one contender at a time. */
public final class Outcomes {
  /** Tune on these, never on the reported ones. */
  static final int FIRST_TUNING_SEED = 0;

  private static final int FIRST_REPORTED_SEED = 10_000;
  private static final Duration BETWEEN_TRIALS = Duration.ofMillis(50);

  private final List<Contender> contenders;
  private final int firstSeed;
  private final boolean quick;

  Outcomes(List<Contender> contenders, int firstSeed, boolean quick) {
    this.contenders = contenders;
    this.firstSeed = firstSeed;
    this.quick = quick;
  }

  /** Each scenario takes about three minutes. A quick run only shows that it works. */
  public static void ofConnectFaults(Report report, boolean quick) throws Exception {
    try (Postgres database = Postgres.create()) {
      warmedUp(database, quick).connectFaults(report, database);
    }
  }

  /** As {@link #ofConnectFaults}. */
  public static void ofOverload(Report report, boolean quick) throws Exception {
    try (Postgres database = Postgres.create()) {
      warmedUp(database, quick).overload(report);
    }
  }

  private static Outcomes warmedUp(Database database, boolean quick) throws Exception {
    Outcomes outcomes =
        new Outcomes(
            List.of(Contender.values()), quick ? FIRST_TUNING_SEED : FIRST_REPORTED_SEED, quick);
    outcomes.warmUp(database);
    return outcomes;
  }

  void warmUp(Database database) throws Exception {
    ConnectTrial.prepare(database);
    List<Callable<Object>> runs = new ArrayList<>();
    for (Contender contender : contenders) {
      Run<Trial> run =
          new Run<>(
              List.of(
                  new ConnectTrial(contender, database, Fault.RESET.ordinal()),
                  new ConnectTrial(contender, database, Fault.SILENT.ordinal()),
                  new ChainTrial(contender, Duration.ofSeconds(3), FIRST_TUNING_SEED)));
      runs.add(() -> run.measure(Duration.ZERO, false));
    }
    OpenLoad.sideBySide(runs, Duration.ZERO);
  }

  void connectFaults(Report report, Database database) throws Exception {
    Map<Contender, Run<ConnectTrial>> runs = new EnumMap<>(Contender.class);
    for (Contender contender : contenders) {
      ConnectTrial.prepare(database);
      List<ConnectTrial> trials = new ArrayList<>();
      for (int i = 0; i < (quick ? 12 : 200); i++) {
        trials.add(new ConnectTrial(contender, database, firstSeed + i));
      }
      runs.put(contender, new Run<>(trials).measure(BETWEEN_TRIALS, !quick));
      try (Connection connection = database.connect()) {
        for (ConnectTrial trial : trials) {
          trial.countWrites(connection);
        }
      }
    }
    ToDoubleFunction<ConnectTrial> failed = trial -> 100 - Run.percentInTime(trial);
    List<List<String>> rows = new ArrayList<>();
    runs.forEach((contender, run) -> rows.add(byFault(contender.label, run, failed)));
    Run<ConnectTrial> any = runs.values().iterator().next();
    rows.add(byFault("The least possible", any, ConnectTrial::percentHopeless));
    String title = "Connect faults: calls with no answer in time, %";
    report.table(title, List.of("", "All", "Silent", "Reset", "Held", "Slow"), rows);
    report.plot("connect-faults", chart(title, runs, failed));
    costs(report, "Connect faults", runs);
  }

  void overload(Report report) throws Exception {
    Map<Contender, Run<ChainTrial>> runs = new EnumMap<>(Contender.class);
    for (Contender contender : contenders) {
      List<ChainTrial> trials = new ArrayList<>();
      for (int i = 0; i < (quick ? 3 : 5); i++) {
        trials.add(new ChainTrial(contender, Duration.ofSeconds(quick ? 1 : 8), firstSeed + i));
      }
      runs.put(contender, new Run<>(trials).measure(BETWEEN_TRIALS.plusMillis(3), !quick));
    }
    List<List<String>> rows = new ArrayList<>();
    runs.forEach(
        (contender, run) ->
            rows.add(
                List.of(
                    contender.label,
                    run.estimate(Run::percentInTime).toString(),
                    run.estimate(ChainTrial::secondsToNormal).toString())));
    report.table("Overload", List.of("", "Answers in time, %", "Back to normal, s"), rows);
    report.plot("overload", chart("Overload: answers in time, %", runs, Run::percentInTime));
    costs(report, "Overload", runs);
  }

  private static List<String> byFault(
      String label, Run<ConnectTrial> run, ToDoubleFunction<ConnectTrial> figure) {
    List<String> row = new ArrayList<>(List.of(label, run.estimate(figure).toString()));
    for (Fault fault : Fault.values()) {
      List<ConnectTrial> ofKind =
          run.trials.stream().filter(trial -> trial.fault == fault).collect(toList());
      row.add(new Run<>(ofKind).estimate(figure).toString());
    }
    return row;
  }

  private static <T extends Trial> BarChart chart(
      String title, Map<Contender, Run<T>> runs, ToDoubleFunction<T> figure) {
    BarChart chart = new BarChart(title);
    runs.forEach(
        (contender, run) -> {
          Estimate value = run.estimate(figure);
          chart.add(contender.label, value, contender == Contender.PATIENCE);
        });
    return chart;
  }

  private static <T extends Trial> void costs(
      Report report, String scenario, Map<Contender, Run<T>> runs) throws IOException {
    List<List<String>> rows = new ArrayList<>();
    runs.forEach((contender, run) -> rows.add(run.costs(contender.label)));
    report.table(scenario + ": costs", Run.COST_COLUMNS, rows);
  }
}
