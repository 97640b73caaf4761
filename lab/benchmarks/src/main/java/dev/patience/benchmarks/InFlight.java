package dev.patience.benchmarks;

import dev.patience.Deadline;
import dev.patience.Retrier;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.BenchmarkParams;

/** Starts an async call and completes the oldest, with that many in flight over all threads. */
@State(Scope.Thread)
public class InFlight extends Micro {
  private static final Duration AMPLE = Duration.ofSeconds(30);
  private static final Retrier RETRIER = Retrier.builder("benchmark").build();

  @Param({"10000", "100000"})
  public int calls;

  private final Queue<CompletableFuture<String>> pending = new ArrayDeque<>();

  /** Counts Patience's threads. JMH adds up what each of its own threads reports. */
  @State(Scope.Thread)
  @AuxCounters(AuxCounters.Type.EVENTS)
  public static class Census {
    public long ourThreads() {
      return Thread.getAllStackTraces().keySet().stream()
          .filter(thread -> thread.getName().startsWith("patience-"))
          .count();
    }
  }

  @Setup
  public void fill(BenchmarkParams params) {
    while (pending.size() < calls / params.getThreads()) {
      start();
    }
  }

  @Benchmark
  public boolean patience(Census census) {
    start();
    return pending.remove().complete("panel");
  }

  private void start() {
    CompletableFuture<String> work = new CompletableFuture<>();
    pending.add(work);
    Object unused = RETRIER.callAsync(Deadline.after(AMPLE), attempt -> work);
  }
}
