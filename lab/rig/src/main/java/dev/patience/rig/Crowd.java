package dev.patience.rig;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Threads that each repeat a step, with seeded random numbers, until closed or one fails. */
public final class Crowd implements AutoCloseable {
  /** One turn of one thread. */
  public interface Step {
    void take(Random random) throws Exception;
  }

  private final Random seeds;
  private final List<Thread> threads = new ArrayList<>();
  private final Queue<Throwable> failures = new ConcurrentLinkedQueue<>();
  private volatile boolean closed;

  /** Makes a crowd with nobody in it yet. */
  public Crowd(long seed) {
    this.seeds = new Random(seed);
  }

  /** Starts more threads. */
  public void add(int count, Step step) {
    for (int i = 0; i < count; i++) {
      Random random = new Random(seeds.nextLong());
      Thread thread = new Thread(() -> repeat(step, random), "crowd-" + threads.size());
      thread.setDaemon(true);
      threads.add(thread);
      thread.start();
    }
  }

  /** Whether it is closed or a step has thrown, so that no more steps start. */
  public boolean isOver() {
    return closed || !failures.isEmpty();
  }

  /** Waits for the steps under way, and throws if any step failed. */
  @Override
  public void close() {
    closed = true;
    try {
      for (Thread thread : threads) {
        thread.join();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      failures.add(e);
    }
    if (!failures.isEmpty()) {
      throw new AssertionError("A step failed: " + failures.peek(), failures.peek());
    }
  }

  private void repeat(Step step, Random random) {
    try {
      while (!isOver()) {
        step.take(random);
      }
    } catch (Exception | Error e) {
      failures.add(e);
    }
  }
}
