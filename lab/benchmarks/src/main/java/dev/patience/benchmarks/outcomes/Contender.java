package dev.patience.benchmarks.outcomes;

import com.sun.net.httpserver.HttpContext;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import dev.failsafe.Timeout;
import dev.patience.Deadline;
import dev.patience.http.RequestQueue;
import dev.patience.http.ServerPolicy;
import dev.patience.http.jdk.DeadlineHttpFilter;
import dev.patience.http.okhttp.DeadlineOkHttp;
import dev.patience.jdbc.hikari.DeadlineHikari;
import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.BulkheadConfig;
import io.github.resilience4j.core.IntervalFunction;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import io.github.resilience4j.timelimiter.TimeLimiter;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import javax.sql.DataSource;
import okhttp3.Call;
import okhttp3.OkHttpClient;
import org.springframework.retry.support.RetryTemplate;

/**
 * Every contender's configuration, which is the same in all scenarios.
 *
 * <p>Each peer is told when its caller leaves. The libraries retry until then, since a fixed number
 * of attempts would give up with time left, and only what is safe to repeat.
 */
enum Contender {
  /** The adapters, with nothing tuned. */
  PATIENCE("Patience") {
    @Override
    DataSource pool(HikariConfig config) {
      return DeadlineHikari.create(config);
    }

    @Override
    OkHttpClient client() {
      return DeadlineOkHttp.wrap(new OkHttpClient());
    }

    @Override
    void limit(Call request, Duration left) {}

    @Override
    void serve(HttpContext context, Executor workers, Duration budget) {
      context.getServer().setExecutor(RequestQueue.timing(workers));
      context.getFilters().add(new DeadlineHttpFilter(ServerPolicy.internal(budget)));
    }

    @Override
    Guard guard() {
      return (left, work) -> {
        try (Deadline.Scope scope = Deadline.after(left).attach()) {
          return work.call();
        }
      };
    }
  },

  /** One try, which may take as long as the most patient caller waits. */
  NO_RETRIES("No retries") {
    @Override
    DataSource pool(HikariConfig config) {
      return hikari(config, LONGEST_DEADLINE, LONGEST_DEADLINE);
    }

    @Override
    OkHttpClient client() {
      return new OkHttpClient.Builder().retryOnConnectionFailure(false).build();
    }
  },

  /** The driver abandons a handshake early, and Hikari connects again while callers wait. */
  TUNED_TIMEOUTS("Tuned driver timeouts") {
    @Override
    DataSource pool(HikariConfig config) {
      return hikari(config, LONGEST_DEADLINE, LOGIN_TIMEOUT);
    }
  },

  /** A TimeLimiter around a Retry. */
  RESILIENCE4J("resilience4j") {
    @Override
    Guard guard() {
      return (left, work) -> {
        RetryConfig config =
            RetryConfig.custom()
                .maxAttempts(Integer.MAX_VALUE)
                .intervalFunction(
                    IntervalFunction.ofExponentialRandomBackoff(FIRST_WAIT, 2, 0.5, LONGEST_WAIT))
                .retryOnException(worthRetryingFor(left))
                .build();
        Callable<Boolean> retried = Retry.decorateCallable(Retry.of("peer", config), work);
        return TimeLimiter.of(left).executeFutureSupplier(() -> OpenLoad.THREADS.submit(retried));
      };
    }
  },

  /** The same inside a Bulkhead, which is sized for the overloaded service of the chain. */
  RESILIENCE4J_BULKHEAD("resilience4j with Bulkhead") {
    @Override
    Guard guard() {
      Guard inner = RESILIENCE4J.guard();
      Bulkhead bulkhead =
          Bulkhead.of("peer", BulkheadConfig.custom().maxConcurrentCalls(20).build());
      return (left, work) -> bulkhead.executeCallable(() -> inner.call(left, work));
    }
  },

  /** A Timeout that interrupts, around a RetryPolicy. */
  FAILSAFE("Failsafe") {
    @Override
    Guard guard() {
      return (left, work) -> {
        Predicate<Throwable> worthRetrying = worthRetryingFor(left);
        RetryPolicy<Boolean> retry =
            RetryPolicy.<Boolean>builder()
                .handleIf(worthRetrying::test)
                .withMaxAttempts(-1)
                .withBackoff(FIRST_WAIT, LONGEST_WAIT)
                .withJitter(0.5)
                .build();
        Timeout<Boolean> timeout = Timeout.<Boolean>builder(left).withInterrupt().build();
        return Failsafe.with(timeout).compose(retry).get(work::call);
      };
    }
  },

  /** It has no way to stop an attempt, so only the pool's and the client's timeouts do. */
  SPRING_RETRY("Spring Retry") {
    @Override
    Guard guard() {
      return (left, work) ->
          RetryTemplate.builder()
              .withinMillis(left.toMillis())
              .exponentialBackoff(FIRST_WAIT.toMillis(), 2, LONGEST_WAIT.toMillis(), true)
              .retryOn(SAFE_TO_RETRY)
              .build()
              .execute(context -> work.call());
    }
  };

  private static final Duration LONGEST_DEADLINE = ConnectTrial.LONGEST_DEADLINE;
  /** Just outlasts the slowest handshake. A shorter one never gets through a slow one. */
  private static final Duration LOGIN_TIMEOUT = Duration.ofMillis(3100);
  /** Hikari's least, so that a library gets to look at the clock often. */
  private static final Duration SHORT_POOL_TIMEOUT = Duration.ofMillis(250);

  private static final Duration FIRST_WAIT = Duration.ofMillis(10);
  private static final Duration LONGEST_WAIT = Duration.ofMillis(50);
  private static final List<Class<? extends Throwable>> SAFE_TO_RETRY =
      List.of(SQLTransientConnectionException.class, Service.FailedRead.class);

  final String label;

  Contender(String label) {
    this.label = label;
  }

  DataSource pool(HikariConfig config) {
    return hikari(config, SHORT_POOL_TIMEOUT, LOGIN_TIMEOUT);
  }

  OkHttpClient client() {
    return new OkHttpClient();
  }

  /** Gives one HTTP attempt all the time left. Cutting it sooner would only add load. */
  void limit(Call request, Duration left) {
    request.timeout().timeout(left.toNanos(), TimeUnit.NANOSECONDS);
  }

  void serve(HttpContext context, Executor workers, Duration budget) {
    context.getServer().setExecutor(workers);
  }

  /** Returns what the calls to one dependency go through. */
  Guard guard() {
    return (left, work) -> work.call();
  }

  private static DataSource hikari(HikariConfig config, Duration borrow, Duration login) {
    config.setConnectionTimeout(borrow.toMillis());
    config.setInitializationFailTimeout(-1);
    config.addDataSourceProperty("loginTimeout", String.valueOf(login.toMillis() / 1000.0));
    config.addDataSourceProperty("socketTimeout", String.valueOf(LONGEST_DEADLINE.toSeconds()));
    return new HikariDataSource(config);
  }

  /** A time limit around the retries does not always end them, so they watch the clock too. */
  private static Predicate<Throwable> worthRetryingFor(Duration left) {
    long due = System.nanoTime() + left.toNanos();
    return failure ->
        System.nanoTime() - due < 0
            && SAFE_TO_RETRY.stream().anyMatch(type -> type.isInstance(failure));
  }

  /** Runs work, which returns whether it succeeded, for a caller who has that long left. */
  interface Guard {
    boolean call(Duration left, Callable<Boolean> work) throws Exception;
  }
}
