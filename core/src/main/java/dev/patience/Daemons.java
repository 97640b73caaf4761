package dev.patience;

import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** For adapters: threads that are named {@code patience-*}, are daemons, and end when idle. */
public final class Daemons {
  static final long IDLE_NANOS = 2 * Nanos.SECOND;

  private Daemons() {}

  /**
   * Returns an executor for blocking work, which needs no shutdown. It has no queue: with {@code
   * maxThreads} tasks running it throws {@code RejectedExecutionException}.
   */
  public static Executor pool(String name, int maxThreads) {
    return new ThreadPoolExecutor(
        0, maxThreads, IDLE_NANOS, TimeUnit.NANOSECONDS, new SynchronousQueue<>(), named(name));
  }

  static ThreadFactory named(String name) {
    String prefix = "patience-" + Text.oneLine(name) + "-";
    AtomicInteger count = new AtomicInteger();
    return task -> {
      // It inherits neither thread-locals nor a class loader from the caller that needed it first.
      // Unless made privileged, a thread keeps the loader of every class on its maker's stack.
      PrivilegedAction<Thread> make =
          () -> new Thread(null, task, prefix + count.incrementAndGet(), 0, false);
      Thread thread = AccessController.doPrivileged(make);
      thread.setContextClassLoader(Daemons.class.getClassLoader());
      thread.setDaemon(true);
      return thread;
    };
  }
}
