package dev.patience.demo;

import dev.patience.rig.H2;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.logging.LogManager;
import org.checkerframework.checker.nullness.qual.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The command line of {@code lab/run-demo}. */
@Command(
    name = "lab/run-demo",
    sortOptions = false,
    description = {
      "",
      "Replays an incident: a browser asks a service for a rarely used dashboard, the service's"
          + " pool is cold, and the network to its database fails. The service runs the old policy"
          + " (plain resilience4j), then Patience. Every time shown is measured in this run, which"
          + " takes under a minute.",
      ""
    },
    footer = {
      "",
      "Scenes:",
      "  incident   a blip and an outage, each attempt on a timeline",
      "  chains     three services in a row, of which the last hangs or answers 503",
      "  faults     how long Patience takes under each kind of fault",
      "  warm       the first visitor after a quiet spell, without and with keep-warm",
      "",
      "A database of your own gets only logins, pings and SELECT 1, on up to about 30 connections. The"
          + " faults happen in a proxy on 127.0.0.1, so a check of the server's TLS host name"
          + " (sslmode=verify-full) cannot pass. The password comes from the URL, or else from "
          + Demo.PASSWORD_VARIABLE
          + ", and is never printed. NO_COLOR turns colour off."
    })
public final class Demo implements Callable<Integer> {
  static final String PASSWORD_VARIABLE = "PATIENCE_DB_PASSWORD";

  @Option(
      names = "--scene",
      paramLabel = "NAME",
      split = "\\s*,\\s*",
      splitSynopsisLabel = ",",
      description = "Play only these scenes. The default is all of them.")
  private @Nullable List<Scene> scenes;

  @Option(
      names = "--full-scale",
      description =
          "Use the incident's own numbers, not a tenth: the browser waits 30 s and a connect may"
              + " take 60 s. That takes about 7 minutes.")
  private boolean fullScale;

  @Option(
      names = "--jdbc-url",
      paramLabel = "URL",
      description = {
        "Use this database, not an embedded H2:",
        "jdbc:postgresql://HOST[:PORT]/NAME?user=USER",
        "jdbc:h2:tcp://HOST[:PORT]/NAME;USER=USER"
      })
  private @Nullable String jdbcUrl;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private final Terminal terminal;

  private Demo(Terminal terminal) {
    this.terminal = terminal;
  }

  public static void main(String[] arguments) {
    // PostgreSQL's driver logs URLs that it dislikes.
    LogManager.getLogManager().reset();
    CommandLine defaults = new CommandLine(CommandLine.Model.CommandSpec.create());
    System.exit(run(defaults.getOut(), defaults.getErr(), Ansi.AUTO, arguments));
  }

  static int run(PrintWriter out, PrintWriter err, Ansi ansi, String... arguments) {
    return new CommandLine(new Demo(new Terminal(out, ansi)))
        .setOut(out)
        .setErr(err)
        .setColorScheme(CommandLine.Help.defaultColorScheme(ansi))
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setParameterExceptionHandler((e, all) -> refuse(err, withoutValues(e) + ". See --help."))
        .setExecutionExceptionHandler(
            (e, command, parsed) -> {
              if (e instanceof UnusableDatabase) {
                return refuse(err, "--jdbc-url: " + e.getMessage());
              }
              throw e;
            })
        .execute(arguments);
  }

  @Override
  public Integer call() throws Exception {
    if (jdbcUrl != null) {
      play(Target.parse(jdbcUrl, System.getenv(PASSWORD_VARIABLE)));
    } else {
      try (H2 embedded = H2.create()) {
        play(Target.embedded(embedded));
      }
    }
    return ExitCode.OK;
  }

  private void play(Target target) throws Exception {
    target.checkReachable();
    Stage stage = new Stage(target, fullScale ? Scale.FULL : Scale.TENTH, terminal);
    Replay.warmUp(target);
    terminal.line("Database: " + target + ", behind a fault proxy. Every time below is measured.");
    if (target.driverLeavesSocketsOpen()) {
      terminal.line(
          "H2's driver leaves the socket of a timed-out attempt to the garbage collector.");
    }
    for (Scene scene : scenes == null ? List.of(Scene.values()) : scenes) {
      scene.play(stage);
    }
  }

  private static int refuse(PrintWriter err, String why) {
    err.println("run-demo: " + why);
    return ExitCode.USAGE;
  }

  /** Picocli quotes what was typed, and a mistyped argument may hold a password. */
  private static String withoutValues(ParameterException e) {
    if (e instanceof UnmatchedArgumentException) {
      String first =
          ((UnmatchedArgumentException) e).getUnmatched().stream().findFirst().orElse("");
      String name = first.replaceFirst("(?s)[=\\s].*", "");
      return name.matches("--[A-Za-z-]+")
          ? "Unknown option " + name
          : "Unexpected argument: a URL goes after --jdbc-url, and a scene after --scene";
    }
    return String.valueOf(e.getMessage()).replaceFirst("(?s)( but (found|was)|: ').*", "");
  }
}
