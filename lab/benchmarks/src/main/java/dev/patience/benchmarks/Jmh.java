package dev.patience.benchmarks;

import dev.patience.benchmarks.report.Estimate;
import java.util.Collection;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs JMH quietly, and reads its results iteration by iteration. */
final class Jmh {
  /** More threads than cores. */
  static final int CROWD = 4 * Runtime.getRuntime().availableProcessors();

  private Jmh() {}

  static ChainedOptionsBuilder options(Class<?> benchmark, int threads, boolean quick) {
    System.err.println("Running " + benchmark.getSimpleName() + ", threads: " + threads);
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .include(benchmark.getName() + "\\.")
            .threads(threads)
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT);
    return quick ? options.forks(1).warmupIterations(1).measurementIterations(3) : options;
  }

  static Collection<RunResult> run(ChainedOptionsBuilder options) throws RunnerException {
    return new Runner(options.build()).run();
  }

  static Estimate estimate(RunResult run, ToDoubleFunction<IterationResult> figure) {
    return Estimate.of(
        run.getBenchmarkResults().stream()
            .flatMap(fork -> fork.getIterationResults().stream())
            .map(figure::applyAsDouble)
            .filter(Double::isFinite)
            .collect(Collectors.toList()));
  }

  static double secondary(IterationResult iteration, String name) {
    var result = iteration.getSecondaryResults().get(name);
    return result == null ? Double.NaN : result.getScore();
  }
}
