package dev.patience.benchmarks;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeExecutor;
import dev.failsafe.RetryPolicy;
import dev.failsafe.Timeout;
import dev.failsafe.function.CheckedSupplier;
import dev.patience.Deadline;
import dev.patience.Retrier;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import io.github.resilience4j.timelimiter.TimeLimiter;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * What it costs to guard a call that succeeds at once: up to 4 attempts, and an interrupt at 3 s.
 *
 * <p>Every library builds whatever it can beforehand, and all threads share it, as in a service.
 * The work is one field read, so the score is the library's overhead.
 */
@State(Scope.Benchmark)
public class FirstTry extends Micro {

  // Not final, so that the compiler cannot fold the work away.
  private String answer = "panel";

  private final Retrier retrier =
      Retrier.builder("benchmark").maxAttempts(ATTEMPTS).interruptOnTimeout().build();

  // The timeout goes outside the retries, where it limits them all, as a deadline does.
  private final FailsafeExecutor<String> failsafe =
      Failsafe.with(Timeout.<String>builder(LIMIT).withInterrupt().build())
          .compose(RetryPolicy.<String>builder().withMaxAttempts(ATTEMPTS).build());
  private final CheckedSupplier<String> failsafeWork = this::work;

  private final Retry retry =
      Retry.of("benchmark", RetryConfig.custom().maxAttempts(ATTEMPTS).build());
  private final Callable<String> work = this::work;
  private final Callable<String> retried = Retry.decorateCallable(retry, work);

  // A TimeLimiter can interrupt only work that runs on another thread.
  private final ExecutorService workers = Executors.newCachedThreadPool();
  private final Callable<String> retriedAndLimited =
      TimeLimiter.of(LIMIT).decorateFutureSupplier(() -> workers.submit(retried));

  @Benchmark
  public String patience() {
    try (Deadline.Scope scope = Deadline.after(LIMIT).attach()) {
      return retrier.call(attempt -> work());
    }
  }

  @Benchmark
  public String failsafeRetryAndTimeout() {
    return failsafe.get(failsafeWork);
  }

  @Benchmark
  public String resilience4jRetryAndTimeLimiter() throws Exception {
    return retriedAndLimited.call();
  }

  /** The floor: it has no time limit at all. */
  @Benchmark
  public String resilience4jRetryAlone() throws Exception {
    return retried.call();
  }

  @TearDown
  public void stopWorkers() {
    workers.shutdown();
  }

  private String work() {
    return answer;
  }
}
