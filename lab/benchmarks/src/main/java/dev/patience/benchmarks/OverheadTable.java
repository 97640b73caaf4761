package dev.patience.benchmarks;

import dev.patience.benchmarks.report.BarChart;
import dev.patience.benchmarks.report.Estimate;
import dev.patience.benchmarks.report.Report;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.RunResult;

/** Reports {@link SideBySide} runs: what Patience adds, as a share of the bare time. */
final class OverheadTable {
  private final List<List<String>> rows = new ArrayList<>();
  private final BarChart chart;
  private final String title;

  OverheadTable(String title, double targetPercent) {
    this.title = title;
    this.chart = new BarChart(title + ": time added by Patience, in percent").target(targetPercent);
  }

  OverheadTable add(Collection<RunResult> runs) {
    for (RunResult run : runs) {
      Estimate bare = Jmh.estimate(run, each -> micros(each, "bare"));
      Estimate patience = Jmh.estimate(run, each -> micros(each, "patience"));
      Estimate added =
          Jmh.estimate(run, each -> 100 * (micros(each, "patience") / micros(each, "bare") - 1));
      String label = label(run.getParams());
      rows.add(
          List.of(
              label, Estimate.format(bare.mean), Estimate.format(patience.mean), added.toString()));
      chart.add(label, added, true);
    }
    return this;
  }

  void writeTo(Report report, String plotName) throws IOException {
    report.table(title, List.of("Work", "Bare, µs", "Patience, µs", "Added, %"), rows);
    report.plot(plotName, chart);
  }

  private static double micros(IterationResult iteration, String side) {
    return Jmh.secondary(iteration, side + "Nanos")
        / Jmh.secondary(iteration, side + "Calls")
        / 1000;
  }

  private static String label(BenchmarkParams params) {
    StringJoiner label = new StringJoiner(", ");
    for (String key : params.getParamsKeys()) {
      label.add(params.getParam(key).toLowerCase(Locale.ROOT).replace('_', ' '));
    }
    return label
        .add(params.getThreads() == 1 ? "1 thread" : params.getThreads() + " threads")
        .toString();
  }
}
