package dev.patience.benchmarks.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Horizontal bars with error bars, as SVG. */
public final class BarChart {
  private static final int WIDTH = 860;
  private static final int LABELS = 380;
  private static final int BARS = 350;
  private static final int ROW = 22;

  private final String title;
  private final List<Bar> bars = new ArrayList<>();
  private double target = Double.NaN;

  /** The title should name the unit. */
  public BarChart(String title) {
    this.title = title;
  }

  /** Adds a bar, which stands out if it is Patience's. */
  public BarChart add(String label, Estimate value, boolean ours) {
    bars.add(new Bar(label, value, ours));
    return this;
  }

  /** Draws a dashed line at that value. */
  public BarChart target(double target) {
    this.target = target;
    return this;
  }

  String svg() {
    double most = Double.isNaN(target) ? Double.MIN_NORMAL : target;
    double least = 0;
    for (Bar bar : bars) {
      most = Math.max(most, bar.mean + bar.error);
      least = Math.min(least, bar.mean - bar.error);
    }
    double scale = BARS / (most - least);
    double zero = LABELS - least * scale;
    int height = (bars.size() + 2) * ROW;
    StringBuilder svg = new StringBuilder();
    add(svg, "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d'", WIDTH, height);
    add(svg, " font-family='sans-serif' font-size='13'>");
    add(svg, "<rect width='100%%' height='100%%' fill='white'/>");
    add(svg, "<text x='8' y='18' font-weight='bold'>%s</text>", escaped(title));
    for (int i = 0; i < bars.size(); i++) {
      bars.get(i).draw(svg, (i + 2) * ROW - 4, zero, scale);
    }
    if (!Double.isNaN(target)) {
      add(svg, "<path d='M%.1f %d V%d'", zero + target * scale, ROW + 4, height);
      add(svg, " stroke='firebrick' stroke-dasharray='4'/>");
    }
    return svg.append("</svg>\n").toString();
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static void add(StringBuilder svg, String format, Object... values) {
    svg.append(String.format(Locale.ROOT, format, values)).append(format.endsWith(">") ? "\n" : "");
  }

  private static String escaped(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;");
  }

  private static final class Bar {
    final double mean;
    final double error;
    private final String label;
    private final String caption;
    private final boolean ours;

    Bar(String label, Estimate value, boolean ours) {
      this.label = label;
      this.mean = value.mean;
      this.error = Double.isNaN(value.error) ? 0 : value.error;
      this.caption = value.toString();
      this.ours = ours;
    }

    void draw(StringBuilder svg, int middle, double zero, double scale) {
      double end = zero + mean * scale;
      double spread = error * scale;
      add(svg, "<text x='%d' y='%d' text-anchor='end'>", LABELS - 8, middle + 4);
      add(svg, "%s</text>", escaped(label));
      add(svg, "<path d='M%.1f %d H%.1f' stroke-width='14'", zero, middle, end);
      add(svg, " stroke='%s'/>", ours ? "steelblue" : "darkgray");
      add(svg, "<path d='M%.1f %d h%.1f' stroke='black'/>", end - spread, middle, 2 * spread);
      double captionAt = Math.max(zero, end + spread) + 6;
      add(svg, "<text x='%.1f' y='%d'>%s</text>", captionAt, middle + 4, caption);
    }
  }
}
