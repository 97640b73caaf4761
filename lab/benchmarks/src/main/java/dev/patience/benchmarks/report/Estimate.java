package dev.patience.benchmarks.report;

import java.util.Collection;
import java.util.Locale;
import org.openjdk.jmh.util.ListStatistics;

/** A mean, and half the width of its 95% confidence interval. */
public final class Estimate {
  public final double mean;
  public final double error;

  public Estimate(double mean, double error) {
    this.mean = mean;
    this.error = error;
  }

  /** With fewer than three samples, the error is not a number. */
  public static Estimate of(Collection<Double> samples) {
    ListStatistics statistics = new ListStatistics();
    samples.forEach(statistics::addValue);
    return new Estimate(statistics.getMean(), statistics.getMeanErrorAt(0.95));
  }

  /** Writes a number with about three digits that matter. */
  public static String format(double value) {
    return format(value, value);
  }

  @Override
  public String toString() {
    return format(mean) + (Double.isNaN(error) ? "" : " ± " + format(error, mean));
  }

  private static String format(double value, double like) {
    int decimals = Math.abs(like) >= 100 ? 0 : Math.abs(like) >= 1 ? 1 : 2;
    return String.format(Locale.ROOT, "%,." + decimals + "f", value);
  }
}
