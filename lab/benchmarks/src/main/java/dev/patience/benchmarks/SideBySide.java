package dev.patience.benchmarks;

import dev.patience.Deadline;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Times the same work bare and with Patience, taking turns every 20 ms in one JVM. A socket's speed
 * drifts by more than 5% between JVMs and from one second to the next, and so hides what is being
 * measured unless both sides share that drift. JMH's own score means nothing here: read the tally.
 */
@Fork(
    value = 1,
    jvmArgsAppend = {"-Xms1g", "-Xmx1g"})
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 8, time = 600, timeUnit = TimeUnit.MILLISECONDS)
@OutputTimeUnit(TimeUnit.SECONDS)
@State(Scope.Benchmark)
public abstract class SideBySide {
  private static final long TURN = TimeUnit.MILLISECONDS.toNanos(20);
  private static final Duration LIMIT = Duration.ofSeconds(30);

  private volatile boolean patiencesTurn;
  private volatile long turnStartedAt;

  /** Each side's calls and their time, in one iteration. */
  @State(Scope.Thread)
  @AuxCounters(AuxCounters.Type.EVENTS)
  public static class Tally {
    public long bareNanos;
    public long bareCalls;
    public long patienceNanos;
    public long patienceCalls;
  }

  /** Returns the work under a fresh deadline, whose cost is then part of it. */
  static Callable<Long> underDeadline(Callable<Long> work) {
    return () -> {
      try (Deadline.Scope scope = Deadline.after(LIMIT).attach()) {
        return work.call();
      }
    };
  }

  final long takeTurn(Tally tally, Callable<Long> bare, Callable<Long> patience) throws Exception {
    boolean side = patiencesTurn;
    long start = System.nanoTime();
    long result = (side ? patience : bare).call();
    long end = System.nanoTime();
    if (side) {
      tally.patienceNanos += end - start;
      tally.patienceCalls++;
    } else {
      tally.bareNanos += end - start;
      tally.bareCalls++;
    }
    if (side == patiencesTurn && end - turnStartedAt >= TURN) {
      turnStartedAt = end;
      patiencesTurn = !side;
    }
    return result;
  }
}
