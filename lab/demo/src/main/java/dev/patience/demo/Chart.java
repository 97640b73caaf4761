package dev.patience.demo;

import static dev.patience.demo.Terminal.pad;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine.Help.Ansi.Style;

/** Draws bars on one time axis, against the moment that the caller left. */
final class Chart {
  static final String LEGEND =
      "= the caller waits   | it left   # nobody waits   o success   x failure   > still open";

  private static final int LABEL_COLUMNS = 16;
  private static final int TIME_COLUMNS = 50;
  private static final int MOST_TICKS = 8;

  private final Terminal terminal;
  private final Duration span;

  Chart(Terminal terminal, Duration span) {
    this.terminal = terminal;
    this.span = span;
  }

  void draw(String title, List<Bar> bars, Duration callerLeft) {
    terminal.line("");
    terminal.line(terminal.styled(Style.bold, pad("  " + title, LABEL_COLUMNS)) + axis());
    for (Bar bar : bars) {
      String label = pad("  " + bar.label, LABEL_COLUMNS);
      terminal.line(label + coloured(cells(bar, callerLeft)) + "  " + bar.note);
    }
  }

  /** The mark has a column of its own, so that no bar hides it and each is on its true side. */
  private String cells(Bar bar, Duration callerLeft) {
    int mark = column(callerLeft) + 1;
    int first = column(bar.from, callerLeft);
    int last = column(bar.to, callerLeft);
    char[] cells = new char[TIME_COLUMNS + 2];
    Arrays.fill(cells, ' ');
    for (int i = first; i < last; i++) {
      cells[i] = i < mark ? '=' : '#';
    }
    cells[last] = bar.end.symbol;
    cells[mark] = '|';
    return new String(cells);
  }

  private int column(Duration time, Duration callerLeft) {
    return time.compareTo(callerLeft) <= 0
        ? column(time)
        : Math.max(column(time), column(callerLeft) + 2);
  }

  private int column(Duration time) {
    return (int) Math.min(TIME_COLUMNS - 1, time.toNanos() * (TIME_COLUMNS - 1) / span.toNanos());
  }

  private String axis() {
    long step = tickSeconds();
    String axis = "";
    for (long second = 0; second <= span.toSeconds(); second += step) {
      axis = pad(axis, column(Duration.ofSeconds(second))) + second + "s";
    }
    return axis;
  }

  private long tickSeconds() {
    for (long magnitude = 1; ; magnitude *= 10) {
      for (int digit : new int[] {1, 2, 5}) {
        if (span.toSeconds() < digit * magnitude * MOST_TICKS) {
          return digit * magnitude;
        }
      }
    }
  }

  private String coloured(String cells) {
    return cells
        .replaceAll("[#x]+", terminal.styled(Style.fg_red, "$0"))
        .replace("o", terminal.styled(Style.fg_green, "o"))
        .replace("|", terminal.styled(Style.fg_yellow, "|"));
  }
}
