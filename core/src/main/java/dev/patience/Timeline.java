package dev.patience;

import java.util.Map;
import java.util.NavigableMap;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * A call's attempts, in words. It names exceptions' types and never quotes their messages, which
 * may hold SQL or a password. Of a long call it keeps the first and the last few attempts.
 */
final class Timeline {
  private static final int KEPT_AT_EACH_END = 5;

  private final long callStartedAt;
  private final NavigableMap<Integer, String> lines = new TreeMap<>();

  Timeline(long callStartedAt) {
    this.callStartedAt = callStartedAt;
  }

  void add(RunningAttempt attempt, String what, long now) {
    String start = Nanos.format(attempt.startedAt - callStartedAt);
    String took = Nanos.format(now - attempt.startedAt);
    lines.put(
        attempt.number(),
        "#" + attempt.number() + " at " + start + ": " + Text.oneLine(what) + " after " + took);
    if (lines.size() > 2 * KEPT_AT_EACH_END) {
      lines.tailMap(KEPT_AT_EACH_END, false).pollFirstEntry();
    }
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner("; ", " Attempts: ", ".").setEmptyValue("");
    int expected = 1;
    for (Map.Entry<Integer, String> line : lines.entrySet()) {
      if (line.getKey() != expected) {
        text.add("...");
      }
      text.add(line.getValue());
      expected = line.getKey() + 1;
    }
    return text.toString();
  }
}
