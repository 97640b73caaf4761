package dev.patience;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;

/** Real threads, and the races between the timer and completion. */
class RealTimeTest {
  private static final Duration AMPLE = ofSeconds(30);

  private final Retrier once = Retrier.builder("db").maxAttempts(1).interruptOnTimeout().build();

  @Test
  void aReadThatIgnoresInterruptsIsClosedAtTheDeadline() throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (ServerSocket silent = new ServerSocket(0, 1, loopback);
        Socket socket = new Socket(loopback, silent.getLocalPort())) {
      socket.setSoTimeout((int) AMPLE.toMillis());
      Retrier.Operation<Integer, IOException> read =
          attempt -> {
            attempt.onTimeout(() -> close(socket));
            return socket.getInputStream().read();
          };
      long start = System.nanoTime();
      assertThatThrownBy(() -> once.call(Deadline.after(ofSeconds(1)), read))
          .isInstanceOf(DeadlineExceededException.class)
          .hasCauseInstanceOf(SocketException.class);
      assertThat(ofNanos(System.nanoTime() - start)).isBetween(ofSeconds(1), ofSeconds(10));
      assertThat(Thread.interrupted()).isFalse();
    }
  }

  @Test
  void everyAsyncAttemptSeesTheCallersMdcAndDeadlineAndTheWorkerIsLeftClean() throws Exception {
    List<String> seen = new CopyOnWriteArrayList<>();
    Supplier<String> context = () -> MDC.get("request") + " under " + Deadline.current();
    CountDownLatch chained = new CountDownLatch(1);
    CompletableFuture<String> call;
    try (MDC.MDCCloseable mdc = MDC.putCloseable("request", "r1");
        Deadline.Scope scope = Deadline.after(AMPLE).attach()) {
      call =
          OnTestClock.every(1)
              .build()
              .callAsync(
                  attempt -> {
                    seen.add(context.get());
                    if (attempt.number() < 3) {
                      return failedFuture(new IOException());
                    }
                    chained.await();
                    return completedFuture("ok");
                  });
    }
    CompletableFuture<String> afterwards =
        call.thenApply(result -> Thread.currentThread().getName() + ": " + context.get());
    chained.countDown();
    assertThat(afterwards.get()).matches("patience-worker-\\d+: null under no deadline");
    assertThat(seen).isEqualTo(Collections.nCopies(3, "r1 under the 30 s deadline"));
  }

  @Test
  void noInterruptFlagOutlivesACallThatEndsAsItsDeadlinePasses() {
    Random random = new Random(1);
    AtomicInteger interrupted = new AtomicInteger();
    for (int i = 0; i < 3000; i++) {
      long work = random.nextInt(600_000);
      Throwable failure =
          catchThrowable(
              () ->
                  once.run(
                      Deadline.after(ofNanos(300_000)),
                      attempt -> {
                        LockSupport.parkNanos(work);
                        interrupted.addAndGet(Thread.currentThread().isInterrupted() ? 1 : 0);
                      }));
      assertThat(failure == null || failure instanceof DeadlineExceededException).isTrue();
      LockSupport.parkNanos(50_000);
      assertThat(Thread.interrupted()).as("the flag after call %d", i).isFalse();
    }
    assertThat(interrupted).as("calls that the timer won").hasPositiveValue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyResultIsReturnedOrReleasedExactlyOnce(boolean callerCancels) {
    Random random = new Random(2);
    AtomicInteger made = new AtomicInteger();
    AtomicIntegerArray fates = new AtomicIntegerArray(20_000);
    CallRules<Integer> rules = CallRules.<Integer>defaults().releasing(fates::incrementAndGet);
    Retrier retrier = OnTestClock.every(0).overlap().build();
    for (int i = 0; i < 10; i++) {
      retrier.call(attempt -> "teaches a cost that lets overlaps fit");
    }
    for (int i = 0; i < 2000; i++) {
      CompletableFuture<Integer> call =
          retrier.callAsync(
              Deadline.after(ofNanos(500_000)),
              rules,
              attempt -> {
                CompletableFuture<Integer> answer = new CompletableFuture<>();
                int id = made.getAndIncrement();
                Deadline.after(ofNanos(random.nextInt(1_000_000)))
                    .onExpiry(() -> answer.complete(id));
                return answer;
              });
      if (callerCancels) {
        LockSupport.parkNanos(random.nextInt(500_000));
        call.cancel(true);
      }
      call.thenAccept(fates::incrementAndGet).exceptionally(failure -> null).join();
    }
    assertThat(made).hasPositiveValue();
    awaitOneFateEach(fates, made::get);
  }

  @Test
  void anAlarmEitherRingsOnceOrIsCancelled() {
    AtomicIntegerArray fates = new AtomicIntegerArray(4000);
    IntStream.range(0, fates.length())
        .parallel()
        .forEach(
            id -> {
              Alarm alarm =
                  Deadline.after(ofNanos(100_000)).onExpiry(() -> fates.incrementAndGet(id));
              LockSupport.parkNanos(id % 200 * 1000L);
              if (id % 4 != 0 && alarm.cancel()) {
                fates.incrementAndGet(id);
              }
            });
    awaitOneFateEach(fates, fates::length);
  }

  @Test
  void noAlarmIsLostWhileTheTimerRetires() throws InterruptedException {
    AtomicInteger started = new AtomicInteger();
    ThreadFactory threads =
        task -> {
          started.incrementAndGet();
          return Daemons.named("retiring").newThread(task);
        };
    Timer timer = new Timer(threads, Runnable::run, 20_000);
    Random random = new Random(3);
    for (int i = 0; i < 3000; i++) {
      CountDownLatch rung = new CountDownLatch(1);
      timer.arm(TimerEntry.of(System.nanoTime() + random.nextInt(100_000), rung::countDown));
      assertThat(rung.await(30, SECONDS)).as("alarm %d", i).isTrue();
      LockSupport.parkNanos(random.nextInt(200_000));
    }
    assertThat(started).as("timer threads").hasValueGreaterThan(1);
  }

  @Test
  void actionsThatBlockDelayNoOtherAndAllThreadsEndWhenIdle() throws Exception {
    CompletableFuture<Void> unblock = new CompletableFuture<>();
    List<Thread> blocked = new CopyOnWriteArrayList<>();
    try {
      Deadline soon = Deadline.after(ofMillis(20));
      for (int i = 0; i < 50; i++) {
        soon.onExpiry(
            () -> {
              blocked.add(Thread.currentThread());
              unblock.join();
            });
      }
      CompletableFuture<Object> call =
          once.callAsync(Deadline.after(ofMillis(40)), attempt -> new CompletableFuture<>());
      assertThatThrownBy(() -> call.get(30, SECONDS))
          .hasCauseInstanceOf(DeadlineExceededException.class);
      await().atMost(AMPLE).until(() -> blocked.size() == 50);
      assertThat(blocked).allMatch(t -> t.isDaemon() && t.getName().startsWith("patience-worker-"));
    } finally {
      unblock.complete(null);
    }
    Deadline.after(ofDays(1)).onExpiry(() -> {}).cancel();
    await()
        .atMost(AMPLE)
        .untilAsserted(
            () ->
                assertThat(Thread.getAllStackTraces().keySet())
                    .noneMatch(thread -> thread.getName().startsWith("patience-")));
  }

  private static void awaitOneFateEach(AtomicIntegerArray fates, Supplier<Integer> count) {
    await()
        .atMost(AMPLE)
        .untilAsserted(
            () ->
                assertThat(IntStream.range(0, count.get()).filter(id -> fates.get(id) != 1))
                    .isEmpty());
  }

  private static void close(Socket socket) {
    try {
      socket.close();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
