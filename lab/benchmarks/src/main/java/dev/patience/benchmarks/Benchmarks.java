package dev.patience.benchmarks;

import dev.patience.benchmarks.outcomes.Outcomes;
import dev.patience.benchmarks.report.Report;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind {@code lab/run-benchmarks}. */
@Command(
    name = "lab/run-benchmarks",
    description = {
      "Measures Patience beside its peers, prints the tables and draws the plots. Run it on a"
          + " machine that is otherwise idle.",
      "With --jmh first, the other arguments go to JMH itself."
    })
@SuppressWarnings("NullAway.Init") // picocli sets the options.
public final class Benchmarks implements Callable<Integer> {
  enum Part {
    CALL,
    ASYNC,
    SCOPE,
    IN_FLIGHT,
    FILTERS,
    JDBC,
    HTTP,
    BOOT,
    CONNECT_FAULTS,
    OVERLOAD
  }

  @Parameters(paramLabel = "PART", description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
  private List<Part> parts = List.of(Part.values());

  @Option(names = "--quick", description = "Only checks that they run. The figures mean little.")
  private boolean quick;

  @Option(
      names = "--out",
      defaultValue = "target/benchmarks",
      description = "Where results.md and the plots go. Default: ${DEFAULT-VALUE}")
  private Path out;

  @Option(names = "--help", usageHelp = true, description = "Shows this text.")
  boolean help;

  public static void main(String... arguments) {
    System.exit(
        new CommandLine(new Benchmarks())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    Report report = new Report(out);
    for (Part part : parts) {
      run(part, report);
    }
    return 0;
  }

  private void run(Part part, Report report) throws Exception {
    switch (part) {
      case CALL:
        costs("A bounded, retried blocking call", FirstTry.class).writeTo(report, "call");
        break;
      case ASYNC:
        costs("A bounded, retried async call", AsyncFirstTry.class).writeTo(report, "async");
        break;
      case SCOPE:
        costs("Opening, reading and closing a scope", Scopes.class).writeTo(report, "scope");
        break;
      case IN_FLIGHT:
        costs("Many calls in flight", InFlight.class).writeTo(report, "in-flight");
        break;
      case FILTERS:
        new CostTable("Server filters")
            .add(Jmh.run(alone(Filters.class).forks(1).addProfiler(GCProfiler.class)))
            .writeTo(report, "filters");
        break;
      case JDBC:
        new OverheadTable("PostgreSQL", 5)
            .add(Jmh.run(alone(Queries.class).param("engine", "POSTGRES")))
            .add(
                Jmh.run(
                    crowded(Queries.class)
                        .param("engine", "POSTGRES")
                        .param("work", "SELECT_1", "READ_3000")))
            .writeTo(report, "postgres");
        new OverheadTable("H2 in memory", Double.NaN)
            .add(
                Jmh.run(
                    alone(Queries.class)
                        .param("engine", "H2")
                        .param("work", "SELECT_1", "BATCH_1000", "READ_3000", "READ_300000")))
            .writeTo(report, "h2");
        break;
      case CONNECT_FAULTS:
        Outcomes.ofConnectFaults(report, quick);
        break;
      case OVERLOAD:
        Outcomes.ofOverload(report, quick);
        break;
      case BOOT:
        new OverheadTable("Spring Boot", 3)
            .add(Jmh.run(alone(BootApplication.class)))
            .add(Jmh.run(crowded(BootApplication.class)))
            .writeTo(report, "boot");
        break;
      default:
        new OverheadTable("HTTP clients", 5)
            .add(Jmh.run(pastFirstLookUp(alone(HttpClients.class)).param("size", "SMALL")))
            .add(
                Jmh.run(
                    alone(HttpClients.class)
                        .param("size", "SMALL")
                        .param("client", "OKHTTP", "APACHE_4", "APACHE_5", "WEB_CLIENT")))
            .add(
                Jmh.run(
                    alone(HttpClients.class)
                        .param("size", "LARGE")
                        .warmupIterations(quick ? 1 : 4)))
            .add(Jmh.run(crowded(HttpClients.class).param("size", "SMALL")))
            .writeTo(report, "http");
    }
  }

  private CostTable costs(String title, Class<?> benchmark) throws RunnerException {
    return new CostTable(title)
        .add(Jmh.run(alone(benchmark).addProfiler(GCProfiler.class)))
        .add(Jmh.run(crowded(benchmark).forks(1).addProfiler(GCProfiler.class)));
  }

  /** The JDK's client hands each look-up to another thread until the JVM has renewed the name. */
  private ChainedOptionsBuilder pastFirstLookUp(ChainedOptionsBuilder options) {
    return options.param("client", "JDK_SEND", "JDK_SEND_ASYNC").warmupIterations(quick ? 1 : 32);
  }

  private ChainedOptionsBuilder alone(Class<?> benchmark) {
    return Jmh.options(benchmark, 1, quick);
  }

  private ChainedOptionsBuilder crowded(Class<?> benchmark) {
    return Jmh.options(benchmark, Jmh.CROWD, quick);
  }
}
