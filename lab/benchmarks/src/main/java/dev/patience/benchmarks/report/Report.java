package dev.patience.benchmarks.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** Prints each result as it comes, and keeps it in a directory beside the plots. */
public final class Report {
  private final Path directory;
  private final Path text;

  /** Starts an empty {@code results.md} there. */
  public Report(Path directory) throws IOException {
    this.directory = Files.createDirectories(directory);
    this.text = Files.writeString(directory.resolve("results.md"), "");
  }

  /** Adds a Markdown table. The first column holds labels, and the others numbers. */
  public void table(String title, List<String> columns, List<List<String>> rows)
      throws IOException {
    StringBuilder table = new StringBuilder("\n## " + title + "\n\n").append(line(columns));
    table.append("|---|").append("--:|".repeat(columns.size() - 1)).append('\n');
    rows.forEach(row -> table.append(line(row)));
    System.out.print(table);
    Files.writeString(text, table, StandardOpenOption.APPEND);
  }

  /** Writes {@code NAME.svg}. */
  public void plot(String name, BarChart chart) throws IOException {
    Files.writeString(directory.resolve(name + ".svg"), chart.svg());
  }

  private static String line(List<String> cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }
}
