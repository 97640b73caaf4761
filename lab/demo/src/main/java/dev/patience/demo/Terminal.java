package dev.patience.demo;

import java.io.PrintWriter;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Help.Ansi.Style;

/** Writes ASCII, at most {@link #WIDTH} columns wide. Colour only repeats what the text says. */
final class Terminal {
  static final int WIDTH = 96;

  private final PrintWriter out;
  private final Ansi ansi;

  Terminal(PrintWriter out, Ansi ansi) {
    this.out = out;
    this.ansi = ansi;
  }

  /** A measured time. */
  static String seconds(Duration time) {
    return String.format(Locale.ROOT, "%.2f s", time.toNanos() / 1e9);
  }

  /** A chosen time, with no trailing zeros. */
  static String setting(Duration time) {
    return BigDecimal.valueOf(time.toMillis(), 3).stripTrailingZeros().toPlainString() + " s";
  }

  static String pad(String text, int width) {
    return text + " ".repeat(Math.max(0, width - text.length()));
  }

  /** Keeps others' text from moving the cursor, or from needing UTF-8. */
  static String printable(String text) {
    return text.replaceAll("\\s+", " ").replaceAll("[^ -~]", "?").strip();
  }

  void line(String text) {
    out.println(text.stripTrailing());
    out.flush();
  }

  void heading(String text) {
    line("");
    line(styled(Style.bold, text));
  }

  /** Wraps the text at spaces, after a label under which the other lines hang. */
  void paragraph(String label, String text) {
    String rest = printable(text);
    int room = WIDTH - label.length();
    String margin = label;
    while (rest.length() > room) {
      int space = rest.lastIndexOf(' ', room);
      int cut = space > 0 ? space : room;
      line(margin + rest.substring(0, cut));
      rest = rest.substring(cut).strip();
      margin = " ".repeat(label.length());
    }
    line(margin + rest);
  }

  String styled(Style style, String text) {
    return ansi.enabled() ? style.on() + text + Style.reset.on() : text;
  }
}
