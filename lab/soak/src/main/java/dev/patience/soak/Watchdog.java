package dev.patience.soak;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Notices a step that overstays, and ends the run without waiting for it. */
final class Watchdog {
  /** A step that may throw anything. */
  interface Work {
    void run() throws Exception;
  }

  /** Closed when the step ends. */
  interface Watch extends AutoCloseable {
    @Override
    void close();
  }

  private final Set<Step> steps = ConcurrentHashMap.newKeySet();
  private final Findings findings;

  Watchdog(Findings findings) {
    this.findings = findings;
  }

  /** Expects the calling thread to close the watch within the time allowed. */
  Watch watch(String what, Duration allowed) {
    Step step = new Step(what, allowed);
    steps.add(step);
    return () -> steps.remove(step);
  }

  /** Runs the work on another thread, until it ends or a watched step hangs. */
  void supervise(Work work) throws InterruptedException {
    Thread runner = new Thread(() -> runToEnd(work), "soak");
    runner.setDaemon(true);
    runner.start();
    boolean hung = false;
    while (runner.isAlive() && !hung) {
      runner.join(100);
      for (Step step : steps) {
        if (System.nanoTime() - step.began > step.allowed.toNanos() && steps.contains(step)) {
          hung = true;
          findings.add(
              String.format(
                  "Hung: %s took over %d ms, on %s",
                  step.what, step.allowed.toMillis(), describe(step.thread)));
        }
      }
    }
  }

  /** A thread's name and stack. */
  static String describe(Thread thread) {
    StringBuilder text = new StringBuilder(thread.getName());
    for (StackTraceElement frame : thread.getStackTrace()) {
      text.append("\n\tat ").append(frame);
    }
    return text.toString();
  }

  private void runToEnd(Work work) {
    try {
      work.run();
    } catch (Exception | Error failure) {
      findings.add("The run broke off", failure);
    }
  }

  private static final class Step {
    final Thread thread = Thread.currentThread();
    final long began = System.nanoTime();
    final String what;
    final Duration allowed;

    Step(String what, Duration allowed) {
      this.what = what;
      this.allowed = allowed;
    }
  }
}
