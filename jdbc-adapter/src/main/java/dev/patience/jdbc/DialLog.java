package dev.patience.jdbc;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The latest attempts to connect, so that a pool's waiter can say what went on while it waited. */
final class DialLog {
  private static final int KEPT = 10;

  private final Deque<Entry> entries = new ArrayDeque<>();
  private @Nullable Throwable lastFailure;
  private long connectedAt = System.nanoTime();

  synchronized Entry start() {
    if (entries.size() == KEPT) {
      entries.removeFirst();
    }
    Entry entry = new Entry();
    entries.addLast(entry);
    return entry;
  }

  /** Returns the last failure, unless a connection has been made since. */
  synchronized @Nullable Throwable lastFailure() {
    return lastFailure;
  }

  /** Tells of the attempts that were running at that time or later, counting from it. */
  synchronized String since(long time) {
    StringJoiner text = new StringJoiner("; ", " Meanwhile it tried to connect: ", ".");
    long now = System.nanoTime();
    for (Entry entry : entries) {
      long end = entry.outcome == null ? now : entry.endedAt;
      if (end - time >= 0) {
        text.add(
            String.format(
                "at %s ms: %s after %s ms",
                TimeUnit.NANOSECONDS.toMillis(entry.startedAt - time),
                entry.outcome == null ? "no answer" : entry.outcome,
                TimeUnit.NANOSECONDS.toMillis(end - entry.startedAt)));
      }
    }
    return text.setEmptyValue("").toString();
  }

  /** One attempt. */
  final class Entry {
    private final long startedAt = System.nanoTime();
    private long endedAt;
    private @Nullable String outcome;

    void connected() {
      end("connected", null);
    }

    void failed(Throwable failure) {
      end(SqlErrors.describe(failure), failure);
    }

    private void end(String how, @Nullable Throwable failure) {
      synchronized (DialLog.this) {
        endedAt = System.nanoTime();
        outcome = how;
        if (failure == null) {
          connectedAt = endedAt;
          lastFailure = null;
        } else if (startedAt - connectedAt >= 0) { // An attempt that was overtaken is old news.
          lastFailure = failure;
        }
      }
    }
  }
}
