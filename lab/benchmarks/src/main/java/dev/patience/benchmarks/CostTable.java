package dev.patience.benchmarks;

import dev.patience.benchmarks.report.BarChart;
import dev.patience.benchmarks.report.Estimate;
import dev.patience.benchmarks.report.Report;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import org.openjdk.jmh.results.RunResult;

/** Reports {@link Micro} runs: each one's time and bytes, and its time over Patience's. */
final class CostTable {
  private final List<List<String>> rows = new ArrayList<>();
  private final BarChart chart;
  private final String title;

  CostTable(String title) {
    this.title = title;
    this.chart = new BarChart(title + ": nanoseconds a call, on one thread");
  }

  /** Adds runs that had the same number of threads. The first of Patience's is the baseline. */
  CostTable add(Collection<RunResult> runs) {
    double baseline =
        time(runs.stream().filter(CostTable::isOurs).findFirst().orElse(runs.iterator().next()))
            .mean;
    for (RunResult run : runs) {
      int threads = run.getParams().getThreads();
      double bytes = Jmh.estimate(run, each -> Jmh.secondary(each, "·gc.alloc.rate.norm")).mean;
      rows.add(
          List.of(
              label(run),
              Integer.toString(threads),
              time(run).toString(),
              String.format(Locale.ROOT, "%,.0f", bytes),
              Estimate.format(time(run).mean / baseline)));
      if (threads == 1) {
        chart.add(label(run), time(run), isOurs(run));
      }
    }
    return this;
  }

  void writeTo(Report report, String plotName) throws IOException {
    report.table(title, List.of("What", "Threads", "ns a call", "Bytes", "Ratio"), rows);
    report.plot(plotName, chart);
  }

  private static Estimate time(RunResult run) {
    return Jmh.estimate(run, each -> each.getPrimaryResult().getScore());
  }

  private static boolean isOurs(RunResult run) {
    return run.getPrimaryResult().getLabel().equals("patience");
  }

  private static String label(RunResult run) {
    String name = run.getPrimaryResult().getLabel().replaceAll("(?=[A-Z])", " ");
    StringBuilder label = new StringBuilder(name.toLowerCase(Locale.ROOT));
    for (String key : run.getParams().getParamsKeys()) {
      label.append(", ").append(key).append(' ').append(run.getParams().getParam(key));
    }
    double ours = Jmh.estimate(run, each -> Jmh.secondary(each, "ourThreads")).mean;
    if (!Double.isNaN(ours)) {
      label.append(", its threads ").append(Math.round(ours / run.getParams().getThreads()));
    }
    return label.toString();
  }
}
