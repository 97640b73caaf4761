package dev.patience.http;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** Budgets in nanoseconds, by the longest path that a request is at or below. Immutable. */
final class PathBudgets {
  private static final Pattern AND_BELOW = Pattern.compile("/+\\*{0,2}$");
  private static final Pattern PLAIN_PATH = Pattern.compile("/[^*?{]*");

  private final List<Map.Entry<String, Long>> longestFirst;
  private final long otherwise;

  private PathBudgets(List<Map.Entry<String, Long>> longestFirst, long otherwise) {
    this.longestFirst = longestFirst;
    this.otherwise = otherwise;
  }

  static PathBudgets of(long budget) {
    return new PathBudgets(List.of(), budget);
  }

  /** Reads {@code /a}, {@code /a/}, {@code /a/*} and {@code /a/**} alike. */
  PathBudgets with(String path, long budget) {
    String prefix = AND_BELOW.matcher(Objects.requireNonNull(path, "path").strip()).replaceAll("");
    if (path.isBlank() || !PLAIN_PATH.matcher(prefix + "/").matches()) {
      throw new IllegalArgumentException(
          "path must start with / and hold no query or inner wildcard, but was '" + path + "'");
    }
    List<Map.Entry<String, Long>> all = new ArrayList<>(longestFirst);
    all.removeIf(entry -> entry.getKey().equals(prefix));
    all.add(Map.entry(prefix, budget));
    all.sort(Comparator.comparingInt(entry -> -entry.getKey().length()));
    return new PathBudgets(all, otherwise);
  }

  long forPath(String path) {
    for (Map.Entry<String, Long> entry : longestFirst) {
      int end = entry.getKey().length();
      if (path.startsWith(entry.getKey()) && (path.length() == end || path.charAt(end) == '/')) {
        return entry.getValue();
      }
    }
    return otherwise;
  }

  long shortest() {
    return longestFirst.stream().mapToLong(Map.Entry::getValue).reduce(otherwise, Math::min);
  }
}
