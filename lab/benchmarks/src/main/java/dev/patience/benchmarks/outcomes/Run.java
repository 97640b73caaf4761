package dev.patience.benchmarks.outcomes;

import static java.util.stream.Collectors.toList;

import dev.patience.benchmarks.report.Estimate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;

/** One contender's trials of one scenario, and the figures that every scenario reports. */
final class Run<T extends Trial> {
  static final List<String> COST_COLUMNS =
      List.of(
          "",
          "Attempts a call",
          "Attempts after the caller left, per 100 calls",
          "Server time for nobody, ms a call",
          "Duplicate writes",
          "Late at p99, ms",
          "Late at worst, ms",
          "Threads / sockets left over",
          "All gone after, s");

  private static final Duration SETTLE = Duration.ofSeconds(1);
  private static final Duration LONGEST_CLEAN_UP = Duration.ofSeconds(20);

  final List<T> trials;
  private String leftOver = "";
  private String goneAfter = "";

  Run(List<T> trials) {
    this.trials = trials;
  }

  /** Runs the trials side by side, and closes them once what they left behind has been counted. */
  Run<T> measure(Duration apart, boolean awaitsCleanUp) throws Exception {
    try {
      List<Callable<T>> tasks = new ArrayList<>();
      for (T trial : trials) {
        tasks.add(
            () -> {
              trial.run();
              return trial;
            });
      }
      OpenLoad.sideBySide(tasks, apart);
      if (awaitsCleanUp) {
        countLeftovers();
      }
      return this;
    } finally {
      trials.forEach(Trial::close);
    }
  }

  static double percentInTime(Trial trial) {
    List<Caller> callers = trial.callersInFault();
    return 100.0 * callers.stream().filter(Caller::answeredInTime).count() / callers.size();
  }

  Estimate estimate(ToDoubleFunction<? super T> figure) {
    return Estimate.of(trials.stream().map(figure::applyAsDouble).collect(toList()));
  }

  /** Returns a row for {@link #COST_COLUMNS}. */
  List<String> costs(String label) {
    List<Caller> all = trials.stream().flatMap(each -> each.callers().stream()).collect(toList());
    double[] late =
        trials.stream()
            .flatMap(each -> each.callersInFault().stream())
            .mapToDouble(Caller::millisLate)
            .sorted()
            .toArray();
    Estimate attempts = estimate(Trial::attemptsPerCall);
    return List.of(
        label,
        String.format(Locale.ROOT, "%.2f ± %.2f", attempts.mean, attempts.error),
        perCall(trial -> 100.0 * trial.attemptsAfterCallerLeft()),
        perCall(trial -> trial.callers().stream().mapToDouble(Caller::millisServedForNobody).sum()),
        String.valueOf(all.stream().mapToInt(each -> Math.max(0, each.writes.get() - 1)).sum()),
        Estimate.format(late[(int) Math.ceil(late.length * 0.99) - 1]),
        Estimate.format(late[late.length - 1]),
        leftOver,
        goneAfter);
  }

  private String perCall(ToDoubleFunction<Trial> total) {
    return estimate(trial -> total.applyAsDouble(trial) / trial.callersInFault().size()).toString();
  }

  private void countLeftovers() throws InterruptedException {
    long ended = System.nanoTime();
    Thread.sleep(SETTLE.toMillis());
    leftOver = threads() + " / " + sockets();
    while (threads() + sockets() > 0) {
      if (System.nanoTime() - ended > LONGEST_CLEAN_UP.toNanos()) {
        goneAfter = "over " + LONGEST_CLEAN_UP.toSeconds();
        return;
      }
      Thread.sleep(250);
    }
    goneAfter = String.valueOf(Math.round((System.nanoTime() - ended) / 1e9));
  }

  private int threads() {
    return trials.get(0).busyThreads().size();
  }

  private int sockets() {
    return trials.stream().mapToInt(Trial::busySockets).sum();
  }
}
