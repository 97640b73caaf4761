package dev.patience;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Compares the worst case of timeouts and retries with the time that the caller waits.
 *
 * <pre>{@code
 * BudgetAudit.callerWaits(Duration.ofSeconds(30))
 *     .enforcedDeadline(Duration.ofSeconds(27))
 *     .add("orders", dataSource)
 *     .add("legacy", Budgeted.of(retry, Duration.ofSeconds(60)))
 *     .assertFits();
 * }</pre>
 *
 * <p>Each row is judged alone, as if it began with the request. What is unbounded or unknown never
 * fits. {@link #toString} gives the table. Not thread-safe.
 */
public final class BudgetAudit {
  private final long patience;
  private final List<Row> added = new ArrayList<>();
  private long deadline = WorstCase.NEVER;

  private BudgetAudit(long patience) {
    this.patience = patience;
  }

  /** Starts an audit for a caller who leaves after that long. It assumes no deadline. */
  public static BudgetAudit callerWaits(Duration patience) {
    return new BudgetAudit(Math.min(WorstCase.NEVER - 1, Nanos.positive("callerWaits", patience)));
  }

  /** Says that every request gets this deadline. It must fit too, and what obeys it ends there. */
  public BudgetAudit enforcedDeadline(Duration deadline) {
    this.deadline = Math.min(WorstCase.NEVER - 1, Nanos.positive("enforcedDeadline", deadline));
    return this;
  }

  /** Adds a row, with the settings as they are now. The name is printed. */
  public BudgetAudit add(String name, Budgeted budgeted) {
    added.add(new Row(Text.oneLine(Objects.requireNonNull(name, "name")), budgeted.worstCase()));
    return this;
  }

  /** Returns whether every row, and the deadline, ends by the time that the caller leaves. */
  public boolean fits() {
    return rows().stream().allMatch(Row::fits);
  }

  /** Throws an {@link IllegalStateException} that holds the table, unless everything fits. */
  public void assertFits() {
    if (!fits()) {
      throw new IllegalStateException("The time budget does not fit.\n" + this);
    }
  }

  /** Returns the table: each worst case, its arithmetic, and a setting that would fit. */
  @Override
  public String toString() {
    List<Row> rows = rows();
    int width = rows.stream().mapToInt(row -> row.name.length()).reduce(4, Math::max);
    String columns = "\n%-" + width + "s  %-10s  %s";
    StringBuilder table = new StringBuilder("The caller waits ").append(Nanos.format(patience));
    table.append(deadline == WorstCase.NEVER ? ", and no deadline is enforced." : ".");
    table.append(String.format(columns, "What", "Worst case", "Verdict"));
    for (Row row : rows) {
      table.append(String.format(columns, row.name, row.time(), row.verdict()));
      row.details().forEach(line -> table.append("\n    ").append(line));
    }
    return table.toString();
  }

  private List<Row> rows() {
    List<Row> rows = new ArrayList<>(added);
    if (deadline != WorstCase.NEVER) {
      rows.add(
          0, new Row("the deadline", new WorstCase((start, end, changes) -> end, "", List.of())));
    }
    return rows;
  }

  private final class Row {
    final String name;
    private final WorstCase subject;

    Row(String name, WorstCase subject) {
      this.name = name;
      this.subject = subject;
    }

    boolean fits() {
      return !subject.unknown && worst() <= patience;
    }

    String time() {
      if (subject.unknown) {
        return "unknown";
      }
      return worst() == WorstCase.NEVER ? "unbounded" : Nanos.format(worst());
    }

    String verdict() {
      if (fits()) {
        return "fits";
      }
      if (subject.unknown) {
        return "cannot be checked";
      }
      return worst() == WorstCase.NEVER ? "over" : Nanos.format(worst() - patience) + " over";
    }

    List<String> details() {
      List<String> lines = new ArrayList<>();
      if (!subject.arithmetic.isEmpty()) {
        boolean cut = !subject.unknown && worst() < subject.under(WorstCase.NEVER, Map.of());
        lines.add("= " + subject.arithmetic + (cut ? ", cut short by the deadline" : ""));
      }
      lines.addAll(subject.notes.stream().distinct().collect(Collectors.toList()));
      if (!fits() && !subject.unknown) {
        Remedies remedies = new Remedies(subject, patience);
        Stream.concat(remedies.deadline().stream(), remedies.settings(deadline).stream())
            .forEach(remedy -> lines.add("Would fit with " + remedy));
      }
      return lines;
    }

    private long worst() {
      return subject.under(deadline, Map.of());
    }
  }
}
