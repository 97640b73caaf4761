package dev.patience.http;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.patience.Deadline;
import dev.patience.TestClock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RequestQueueTest {
  @Test
  void theWaitForAWorkerCountsAgainstTheDeadline() {
    try (Worker worker = new Worker()) {
      worker.arrive(3, 600);
      worker.drain();
      assertThat(worker.given).containsExactly(1000L, 400L, 0L);
    }
  }

  @Test
  void onlyTheFirstRequestOfATaskHasWaited() {
    try (Worker worker = new Worker()) {
      worker.queue.execute(
          () -> {
            worker.serve(0);
            worker.serve(0);
          });
      worker.clock.advance(ofMillis(300));
      worker.drain();
      assertThat(worker.given).containsExactly(700L, 1000L);
    }
  }

  @Test
  void aRequestThatIsUnlikelyToFinishGivesUpItsTurnOnlyIfAnotherWaits() {
    try (Worker worker = new Worker().usedTo(100)) {
      worker.arrive(2, 0);
      worker.clock.advance(ofMillis(950));
      worker.drain();
      assertThat(worker.given).containsExactly(0L, 50L);
    }
  }

  @Test
  void quickRequestsThatShareATaskDoNotPassForASlowOne() {
    try (Worker worker = new Worker()) {
      for (int i = 0; i < 50; i++) {
        worker.queue.execute(() -> IntStream.range(0, 50).forEach(request -> worker.serve(10)));
        worker.drain();
      }
      worker.given.clear();
      worker.arrive(2, 0);
      worker.clock.advance(ofMillis(700));
      worker.drain();
      assertThat(worker.given).containsExactly(300L, 300L);
    }
  }

  @Test
  void aPolicyThatOnlyObservesRefusesNothing() {
    try (Worker worker = new Worker().usedTo(100)) {
      worker.mayRefuse = false;
      worker.arrive(2, 0);
      worker.clock.advance(ofMillis(950));
      worker.drain();
      assertThat(worker.given).containsExactly(50L, 50L);
    }
  }

  @Test
  void slowHandlersNeverTurnAwayARequestThatHasMostOfItsTime() {
    try (Worker worker = new Worker().usedTo(5000)) {
      worker.arrive(2, 0);
      worker.clock.advance(ofMillis(400));
      worker.drain();
      assertThat(worker.given).containsExactly(600L, 600L);
    }
  }

  @Test
  void aBurstThatFitsIsServedWhole() {
    try (Worker worker = new Worker().usedTo(10)) {
      worker.arrive(100, 10);
      worker.drain();
      assertThat(worker.inTime).isEqualTo(100);
    }
  }

  @Test
  void atTwiceItsCapacityAWorkerStillAnswersInTime() {
    try (Worker worker = new Worker().usedTo(10)) {
      for (int i = 0; i < 200; i++) {
        worker.arrive(2, 100);
        long before = worker.clock.elapsed().toMillis();
        while (worker.clock.elapsed().toMillis() == before) {
          worker.tasks.remove().run();
        }
      }
      assertThat(worker.inTime).isEqualTo(200);
    }
  }

  @Test
  void aRejectedTaskDoesNotCountAsWaiting() {
    try (Worker worker = new Worker(new ArrayBlockingQueue<>(1)).usedTo(100)) {
      worker.arrive(1, 0);
      assertThatThrownBy(() -> worker.arrive(1, 0)).isInstanceOf(RejectedExecutionException.class);
      worker.clock.advance(ofMillis(950));
      worker.drain();
      assertThat(worker.given).containsExactly(50L);
    }
  }

  /** One worker on the fake clock, whose requests each have a second. */
  private static final class Worker implements AutoCloseable {
    final TestClock clock = TestClock.attach();
    final List<Long> given = new ArrayList<>();
    final Queue<Runnable> tasks;
    final RequestQueue queue;
    boolean mayRefuse = true;
    int inTime;

    Worker() {
      this(new ArrayDeque<>());
    }

    Worker(Queue<Runnable> tasks) {
      this.tasks = tasks;
      this.queue =
          new RequestQueue(
              task -> {
                if (!tasks.offer(task)) {
                  throw new RejectedExecutionException();
                }
              },
              () -> clock.elapsed().toNanos());
    }

    Worker usedTo(long millis) {
      for (int i = 0; i < 50; i++) {
        arrive(1, millis);
        drain();
      }
      given.clear();
      inTime = 0;
      return this;
    }

    void arrive(int requests, long millisOfWork) {
      for (int i = 0; i < requests; i++) {
        queue.execute(() -> serve(millisOfWork));
      }
    }

    void drain() {
      while (!tasks.isEmpty()) {
        tasks.remove().run();
      }
    }

    void serve(long millis) {
      Deadline deadline = RequestQueue.lessWait(Deadline.after(ofMillis(1000)), mayRefuse);
      long left = deadline.remaining().toMillis();
      given.add(left);
      if (left > 0) {
        clock.advance(ofMillis(millis));
        inTime += millis <= left ? 1 : 0;
      }
    }

    @Override
    public void close() {
      clock.close();
    }
  }
}
