package dev.patience.soak;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** The threads and sockets of this JVM at one moment. */
final class Census {
  /** Idle helpers of the JDK, OkHttp and the drivers, which start on demand and stay a while. */
  private static final Pattern LINGERING =
      Pattern.compile(
          "process reaper|OkHttp TaskRunner|Okio Watchdog|PostgreSQL-JDBC-SharedTimer.*"
              + "|HikariPool-\\d+ connection (adder|closer)|ForkJoinPool.commonPool.*|Attach Listener");

  private static final int MOST_LINGERING = 16;

  private final List<Thread> threads = new ArrayList<>();
  private int lingering;
  private int sockets;

  Census() throws IOException {
    Thread.getAllStackTraces().forEach(this::count);
    try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(Path.of("/proc/self/fd"))) {
      for (Path descriptor : descriptors) {
        try {
          sockets += Files.readSymbolicLink(descriptor).toString().startsWith("socket:") ? 1 : 0;
        } catch (NoSuchFileException e) {
          // It was closed meanwhile.
        }
      }
    }
  }

  /**
   * The bytes in use after a full collection. That closes forgotten sockets, so count them first.
   */
  static long liveHeap() {
    long least = Long.MAX_VALUE;
    // The serial collector leaves some garbage in place, except at every fourth collection.
    for (int i = 0; i < 4; i++) {
      System.gc();
      System.runFinalization(); // Until then, pgjdbc's closed connections stay.
      least = Math.min(least, ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
    }
    return least;
  }

  /** Describes what is here beyond an earlier census. Patience's own threads always count. */
  List<String> beyond(Census before) {
    List<String> excess = new ArrayList<>();
    List<String> allowed = new ArrayList<>();
    before.threads.forEach(thread -> allowed.add(kind(thread)));
    for (Thread thread : threads) {
      if (thread.getName().startsWith("patience-") || !allowed.remove(kind(thread))) {
        excess.add("A thread is left: " + Watchdog.describe(thread));
      }
    }
    if (lingering > MOST_LINGERING) {
      excess.add(lingering + " idle helper threads of libraries are left");
    }
    if (sockets > before.sockets) {
      excess.add("Sockets rose from " + before.sockets + " to " + sockets);
    }
    return excess;
  }

  private void count(Thread thread, StackTraceElement[] stack) {
    boolean inOurCode =
        Arrays.stream(stack).anyMatch(frame -> frame.getClassName().startsWith("dev.patience."));
    if (LINGERING.matcher(thread.getName()).matches() && !inOurCode) {
      lingering++;
    } else {
      threads.add(thread);
    }
  }

  private static String kind(Thread thread) {
    return thread.getName().replaceAll("\\d+", "N");
  }

  @Override
  public String toString() {
    return String.format(
        "%d threads (and %d idle helpers of libraries), %d sockets",
        threads.size(), lingering, sockets);
  }
}
