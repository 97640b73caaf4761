package dev.patience;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class KeepWarmTest extends OnTestClock {
  private final List<Duration> probes = new ArrayList<>();
  private final List<String> heard = new ArrayList<>();
  private final Listener recorder =
      new Listener() {
        @Override
        public void healthChanged(String name, boolean up) {
          heard.add(name + (up ? " up" : " down"));
        }

        @Override
        public void attemptEnded(String name, int attempt, Outcome outcome, Duration took) {
          heard.add("attempt");
        }
      };
  private boolean broken;
  private boolean cold;

  @Test
  void itProbesAtOnceAndThenAtJitteredWaitsThatNeverExceedTheInterval() {
    warm(this::ping).start();
    assertThat(probes).containsExactly(Duration.ZERO);

    clock.advance(ofHours(5));

    assertThat(gaps()).allMatch(gap -> gap >= 144_000 && gap <= 180_000);
    assertThat(gaps().stream().distinct()).hasSizeGreaterThan(50);
  }

  @Test
  void onlyTheFirstResultAndChangesAreReported() {
    warm(this::ping).start();
    clock.advance(ofMinutes(10));
    broken = true;
    clock.advance(ofMinutes(10));
    broken = false;
    clock.advance(ofSeconds(30));

    assertThat(heard).containsExactly("db up", "db down", "db up");
  }

  @Test
  void eachProbeHasItsOwnDeadlineWhateverItsStarterHad() {
    List<Duration> given = new ArrayList<>();
    try (Deadline.Scope scope = in(1).attach()) {
      warm(() -> given.add(Deadline.current().remaining())).timeout(ofSeconds(2)).start();
    }
    clock.advance(ofMinutes(3));

    assertThat(given).containsExactly(ofSeconds(2), ofSeconds(2));
  }

  @Test
  void aCheckThatHangsIsDownAndInterruptedAndNoOtherStartsBesideIt() {
    KeepWarm.Check hang =
        () -> {
          ping();
          if (probes.size() == 1) {
            clock.advance(ofHours(1));
            heard.add("interrupted " + Thread.currentThread().isInterrupted());
          }
        };

    warm(hang).start();

    assertThat(probes).hasSize(1);
    assertThat(heard).containsExactly("db down", "interrupted true");
    clock.advance(ofSeconds(30));
    assertThat(heard).endsWith("db up");
  }

  @Test
  void neitherAnErrorNorAListenerThatThrowsEndsTheSchedule() {
    Listener faulty =
        new Listener() {
          @Override
          public void healthChanged(String name, boolean up) {
            throw new IllegalStateException();
          }
        };
    KeepWarm.Check failsOnce =
        () -> {
          ping();
          assertThat(probes).hasSizeGreaterThan(1);
        };

    warm(failsOnce).listener(faulty).start();
    clock.advance(ofSeconds(30));

    assertThat(heard).containsExactly("db down", "db up");
  }

  @Test
  void closeStopsIt() {
    warm(this::ping).soonerWhen(() -> cold).start().close();
    cold = true;
    clock.advance(ofHours(1));

    assertThat(probes).hasSize(1);
  }

  @Test
  void whatTurnsColdIsProbedWithinASecondButNotOverAndOver() {
    warm(this::ping).soonerWhen(() -> cold).start();
    clock.advance(ofSeconds(10));
    cold = true;
    clock.advance(ofMinutes(2));

    assertThat(probes).containsExactly(Duration.ZERO, ofSeconds(11));
  }

  @Test
  void aProbeRetriesLikeACallerButLeavesNoTraceInTheRetrier() {
    Retrier retrier = every(1).maxAttempts(500).listener(recorder).build();
    broken = true;

    warm(() -> retrier.run(attempt -> ping())).start().close();

    assertThat(probes).as("a whole quota").hasSize(101);
    assertThat(heard).containsExactly("db down");
    assertThat(retrier.earlyStops()).isZero();
    assertThat(retrier.quota.trySpend(clock.elapsed().toNanos(), true)).isTrue();
  }

  @Test
  void probesTeachNoCostAndCountInNoMetricEvenInInnerScopesAndAsync() {
    Retrier retrier = Retrier.builder("db").attemptTimeout(ofSeconds(1)).build();
    AtomicInteger limiterEvents = new AtomicInteger();
    retrier
        .timeLimiter()
        .orElseThrow()
        .getEventPublisher()
        .onEvent(event -> limiterEvents.incrementAndGet());
    long assumed = retrier.attemptCost();
    KeepWarm.Check quick =
        () -> {
          try (Deadline.Scope scope = in(500).attach()) {
            retrier.run(attempt -> clock.advance(ofMillis(1)));
            retrier.callAsync(attempt -> CompletableFuture.completedFuture("pong")).join();
          }
        };

    warm(quick).start();
    clock.advance(ofHours(1));

    assertThat(heard).containsExactly("db up");
    assertThat(retrier.attemptCost()).isEqualTo(assumed);
    assertThat(retrier.retry().getMetrics().getNumberOfSuccessfulCallsWithoutRetryAttempt())
        .isZero();
    assertThat(limiterEvents).hasValue(0);
  }

  @Test
  void inRealTimeItRunsOnADaemonWhichCloseInterrupts() throws Exception {
    clock.close();
    CompletableFuture<Thread> thread = new CompletableFuture<>();
    CountDownLatch ended = new CountDownLatch(1);
    KeepWarm.Check block =
        () -> {
          try {
            thread.complete(Thread.currentThread());
            new CountDownLatch(1).await();
          } finally {
            ended.countDown();
          }
        };

    try (KeepWarm warm = warm(block).timeout(ofHours(1)).start()) {
      assertThat(thread.get(30, TimeUnit.SECONDS).isDaemon()).isTrue();
    }

    assertThat(ended.await(30, TimeUnit.SECONDS)).isTrue();
    assertThat(heard).isEmpty();
  }

  @Test
  void nonsenseIsRefusedAtOnce() {
    assertThatIllegalArgumentException().isThrownBy(() -> KeepWarm.builder(" ", this::ping));
    assertThatIllegalArgumentException().isThrownBy(() -> warm(this::ping).every(Duration.ZERO));
    assertThatIllegalArgumentException().isThrownBy(() -> warm(this::ping).timeout(ofMillis(-1)));
  }

  private KeepWarm.Builder warm(KeepWarm.Check check) {
    return KeepWarm.builder("db", check).every(ofMinutes(3)).listener(recorder);
  }

  private void ping() throws IOException {
    probes.add(clock.elapsed());
    if (broken) {
      throw new IOException();
    }
  }

  private List<Long> gaps() {
    List<Long> gaps = new ArrayList<>();
    for (int i = 1; i < probes.size(); i++) {
      gaps.add(probes.get(i).minus(probes.get(i - 1)).toMillis());
    }
    return gaps;
  }
}
