package dev.patience.soak;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;

/** What went wrong. Any thread may add to it. */
final class Findings {
  private static final int MOST_SHOWN = 20;

  private final List<String> first = new ArrayList<>();
  private long count;

  synchronized void add(String finding) {
    if (count++ < MOST_SHOWN) {
      first.add(finding);
    }
  }

  void add(String finding, Throwable failure) {
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    add(finding + ": " + trace);
  }

  synchronized boolean isEmpty() {
    return count == 0;
  }

  /** Prints the verdict, and returns the exit status. */
  synchronized int report(PrintWriter out) {
    if (count == 0) {
      out.println("PASSED: nothing hung or leaked, and the servers kept what callers were told");
      return 0;
    }
    out.printf("FAILED: %d found, %d shown%n", count, first.size());
    first.forEach(finding -> out.println("- " + finding));
    return 1;
  }
}
