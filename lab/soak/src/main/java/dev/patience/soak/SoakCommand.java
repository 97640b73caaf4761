package dev.patience.soak;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.logging.LogManager;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The command line of {@code lab/run-soak}. */
@Command(
    name = "lab/run-soak",
    sortOptions = false,
    description = {
      "",
      "Runs JDBC and HTTP load under random network faults, database restarts, interrupts and tiny"
          + " deadlines, in a 256 MB heap. It starts its own PostgreSQL, MariaDB and HTTP server on"
          + " 127.0.0.1. It needs Linux, and the servers that lab/run-tests installs.",
      ""
    },
    footer = {
      "",
      "The exit status is 1 if a call hangs, a caller is misled, a write lands twice or in half,"
          + " or heap, threads, sockets or pooled connections do not return to where they began."
    })
public final class SoakCommand implements Callable<Integer> {
  private static final Pattern LENGTH =
      Pattern.compile("([1-9]\\d{0,5})\\s*(s|secs?|seconds?|m|mins?|minutes?|h|hours?)");

  @Option(
      names = "--duration",
      paramLabel = "TIME",
      defaultValue = "10m",
      description = "How long the faults last, such as 45s, 10m (the default) or 2h.")
  private Duration duration = Duration.ZERO;

  @Option(
      names = "--seed",
      paramLabel = "NUMBER",
      description = "Draws the same faults and calls again; timing still varies. Default: random.")
  private long seed = new Random().nextInt(1_000_000);

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private final PrintWriter out;

  private SoakCommand(PrintWriter out) {
    this.out = out;
  }

  public static void main(String[] arguments) {
    // Drivers log every broken connection.
    LogManager.getLogManager().reset();
    System.exit(run(new CommandLine(CommandLine.Model.CommandSpec.create()).getOut(), arguments));
  }

  static int run(PrintWriter out, String... arguments) {
    return new CommandLine(new SoakCommand(out))
        .registerConverter(Duration.class, SoakCommand::length)
        .setOut(out)
        .execute(arguments);
  }

  static Duration length(String typed) {
    Matcher parts = LENGTH.matcher(typed.strip().toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      throw new TypeConversionException("give a whole number and a unit, such as 45s, 10m or 2h");
    }
    return Duration.parse("PT" + parts.group(1) + parts.group(2).charAt(0));
  }

  @Override
  public Integer call() throws InterruptedException {
    out.printf("Soaking for %d s with --seed %d%n", duration.toSeconds(), seed);
    Findings findings = new Findings();
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> findings.add("Thread " + thread.getName() + " died", failure));
    Watchdog watchdog = new Watchdog(findings);
    watchdog.supervise(() -> new Soak(seed, watchdog, findings, out).run(duration));
    return findings.report(out);
  }
}
