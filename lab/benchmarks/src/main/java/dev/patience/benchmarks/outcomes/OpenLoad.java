package dev.patience.benchmarks.outcomes;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Starts each call at its time, whether or not earlier ones have been answered. */
final class OpenLoad {
  /** As many threads as are asked for. They end soon, so that no run inherits another's. */
  static final ExecutorService THREADS =
      new ThreadPoolExecutor(0, Integer.MAX_VALUE, 1, TimeUnit.SECONDS, new SynchronousQueue<>());

  private OpenLoad() {}

  /** Returns when all calls have. Any exception is a failed call. */
  static void run(List<Caller> callers, Call call) throws InterruptedException, ExecutionException {
    List<Future<?>> running = new ArrayList<>();
    for (Caller caller : callers) {
      sleepUntil(caller.arrivesAt);
      running.add(THREADS.submit(() -> caller.returned(tryIt(call, caller), System.nanoTime())));
    }
    for (Future<?> each : running) {
      each.get();
    }
  }

  /** Starts trials that far apart, and returns their results. */
  static <T> List<T> sideBySide(List<Callable<T>> trials, Duration apart)
      throws InterruptedException, ExecutionException {
    List<Future<T>> running = new ArrayList<>();
    long start = System.nanoTime();
    for (Callable<T> trial : trials) {
      sleepUntil(start + running.size() * apart.toNanos());
      running.add(THREADS.submit(trial));
    }
    List<T> results = new ArrayList<>();
    for (Future<T> each : running) {
      results.add(each.get());
    }
    return results;
  }

  static void sleepUntil(long time) {
    while (time - System.nanoTime() > 0) {
      LockSupport.parkNanos(time - System.nanoTime());
    }
  }

  static boolean tryIt(Call call, Caller caller) {
    try {
      return call.succeeds(caller);
    } catch (Exception failure) {
      return false;
    }
  }

  interface Call {
    boolean succeeds(Caller caller) throws Exception;
  }
}
