package dev.patience.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.patience.Deadline;
import dev.patience.Retrier;
import dev.patience.spring.DeadlineTaskDecorator;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

class AsyncTest extends OnTestClock {
  private final CompletableFuture<Duration> timeLeft = new CompletableFuture<>();

  @Test
  void aSilentAsyncCallEndsAtTheDeadline() {
    Retrier retrier = Retrier.builder("panels").build();
    CompletableFuture<Panel> silent = new CompletableFuture<>();
    Client client = any -> silent;
    int id = 7;

    try (Deadline.Scope scope = Deadline.after(Duration.ofSeconds(3)).attach()) {
      CompletableFuture<Panel> panel = retrier.callAsync(attempt -> client.fetch(id));

      clock.advance(Duration.ofSeconds(3));
      assertThat(panel).isCompletedExceptionally();
      assertThat(silent).isCancelled();
    }
  }

  @Test
  void aCapturedDeadlineReachesAContinuationAfterItsScopeHasClosed() {
    Retrier orders = Retrier.builder("orders").build();
    CompletableFuture<String> user = new CompletableFuture<>();
    try (Deadline.Scope scope = Deadline.after(Duration.ofSeconds(3)).attach()) {
      Deadline deadline = Deadline.current();
      user.thenCompose(u -> orders.callAsync(deadline, attempt -> fetchOrders(u)));
    }

    user.complete("ann");

    assertThat(timeLeft).isCompletedWithValue(Duration.ofSeconds(3));
  }

  @Test
  void aSpringExecutorThatOptsInCarriesTheDeadline() throws Exception {
    ThreadPoolTaskExecutor executor = new ThreadPoolTaskExecutor();

    executor.setTaskDecorator(new DeadlineTaskDecorator());

    executor.initialize();
    try (Deadline.Scope scope = Deadline.after(Duration.ofSeconds(3)).attach()) {
      assertThat(executor.submit(() -> Deadline.current().remaining()).get()).hasSeconds(3);
    } finally {
      executor.shutdown();
    }
  }

  private CompletableFuture<String> fetchOrders(String user) {
    timeLeft.complete(Deadline.current().remaining());
    return CompletableFuture.completedFuture("no orders");
  }

  private static final class Panel {}

  private interface Client {
    CompletableFuture<Panel> fetch(int id);
  }
}
