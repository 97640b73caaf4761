package dev.patience.benchmarks;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeExecutor;
import dev.failsafe.RetryPolicy;
import dev.failsafe.Timeout;
import dev.patience.Deadline;
import dev.patience.Retrier;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import io.github.resilience4j.timelimiter.TimeLimiter;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ScheduledExecutorService;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** As {@link FirstTry}, for a future that is completed only after the call has returned. */
@State(Scope.Benchmark)
public class AsyncFirstTry extends Micro {
  private final ScheduledExecutorService timer = timer();

  private final Retrier retrier = Retrier.builder("benchmark").maxAttempts(ATTEMPTS).build();

  private final FailsafeExecutor<String> failsafe =
      Failsafe.with(Timeout.<String>of(LIMIT))
          .compose(RetryPolicy.<String>builder().withMaxAttempts(ATTEMPTS).build())
          .with(timer);

  private final Retry retry =
      Retry.of("benchmark", RetryConfig.custom().maxAttempts(ATTEMPTS).build());
  private final TimeLimiter limiter = TimeLimiter.of(LIMIT);

  @Benchmark
  public String patience() {
    CompletableFuture<String> work = new CompletableFuture<>();
    return finish(retrier.callAsync(Deadline.after(LIMIT), attempt -> work), work);
  }

  /** Failsafe always starts the operation on its scheduler's thread. */
  @Benchmark
  public String failsafeRetryAndTimeout() {
    CompletableFuture<String> work = new CompletableFuture<>();
    return finish(failsafe.getStageAsync(() -> work), work);
  }

  @Benchmark
  public String resilience4jRetryAndTimeLimiter() {
    CompletableFuture<String> work = new CompletableFuture<>();
    return finish(
        limiter.executeCompletionStage(
            timer, () -> retry.executeCompletionStage(timer, () -> work)),
        work);
  }

  /** The floor: it has no time limit at all. */
  @Benchmark
  public String resilience4jRetryAlone() {
    CompletableFuture<String> work = new CompletableFuture<>();
    return finish(retry.executeCompletionStage(timer, () -> work), work);
  }

  @TearDown
  public void stopTimer() {
    timer.shutdownNow();
  }

  private static String finish(CompletionStage<String> call, CompletableFuture<String> work) {
    work.complete("panel");
    return call.toCompletableFuture().join();
  }
}
