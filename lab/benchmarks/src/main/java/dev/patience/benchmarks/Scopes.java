package dev.patience.benchmarks;

import dev.patience.Deadline;
import io.grpc.Context;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Opens a scope with a fresh deadline, reads the time left through the thread, and closes it. */
@State(Scope.Benchmark)
public class Scopes extends Micro {
  private final ScheduledExecutorService timer = timer();

  @Benchmark
  public long patience() {
    try (Deadline.Scope scope = Deadline.after(LIMIT).attach()) {
      return Deadline.current().timeoutMillis();
    }
  }

  @Benchmark
  public long grpcContext() {
    try (Context.CancellableContext context =
        Context.current().withDeadlineAfter(LIMIT.toSeconds(), TimeUnit.SECONDS, timer)) {
      Context outer = context.attach();
      try {
        return Context.current().getDeadline().timeRemaining(TimeUnit.MILLISECONDS);
      } finally {
        context.detach(outer);
      }
    }
  }

  @TearDown
  public void stopTimer() {
    timer.shutdownNow();
  }
}
