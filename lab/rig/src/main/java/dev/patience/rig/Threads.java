package dev.patience.rig;

import static java.util.stream.Collectors.toUnmodifiableList;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/**
 * Finds live threads, to show that a call left none behind. The calling thread and the rig's own
 * threads, those of the H2 server included, are never in the answer.
 */
public final class Threads {
  private static final String RIG_PREFIX = "rig-";
  private static final String H2_SERVER_PREFIX = "H2 TCP Server";

  private Threads() {}

  /** Threads whose stack holds a class whose name starts so, such as {@code "org.postgresql."}. */
  public static List<Thread> runningIn(String packagePrefix) {
    return matching(
        (thread, stack) ->
            Arrays.stream(stack).anyMatch(frame -> frame.getClassName().startsWith(packagePrefix)));
  }

  /** Threads whose name starts with the prefix. */
  public static List<Thread> named(String prefix) {
    return matching((thread, stack) -> thread.getName().startsWith(prefix));
  }

  static void startDaemon(String name, Runnable work) {
    Thread thread = new Thread(work, RIG_PREFIX + name);
    thread.setDaemon(true);
    thread.start();
  }

  static void atExit(Runnable cleanUp) {
    Runtime.getRuntime().addShutdownHook(new Thread(cleanUp, RIG_PREFIX + "clean-up"));
  }

  private static List<Thread> matching(BiPredicate<Thread, StackTraceElement[]> wanted) {
    return Thread.getAllStackTraces().entrySet().stream()
        .filter(entry -> wanted.test(entry.getKey(), entry.getValue()))
        .map(Map.Entry::getKey)
        .filter(thread -> !thread.equals(Thread.currentThread()) && !belongsToRig(thread))
        .collect(toUnmodifiableList());
  }

  private static boolean belongsToRig(Thread thread) {
    return thread.getName().startsWith(RIG_PREFIX) || thread.getName().startsWith(H2_SERVER_PREFIX);
  }
}
