package dev.patience;

import static dev.patience.Script.fails;
import static dev.patience.Script.hangs;
import static dev.patience.Script.succeeds;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.patience.GaveUp.Reason;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ScopeTest extends OnTestClock {
  @RegisterExtension final CapturedLog log = new CapturedLog(Deadline.class);
  private final ExecutorService pool = Executors.newSingleThreadExecutor();
  private final Callable<Deadline> current = Deadline::current;

  @AfterEach
  void stop() {
    pool.shutdownNow();
  }

  @Test
  void anInnerScopeCanOnlyShorten() {
    try (Deadline.Scope outer = in(2000).attach()) {
      try (Deadline.Scope longer = in(5000).attach()) {
        assertThat(Deadline.current().remaining()).isEqualTo(ofSeconds(2));
      }
      try (Deadline.Scope shorter = in(1000).attach()) {
        assertThat(Deadline.current().remaining()).isEqualTo(ofSeconds(1));
      }
      assertThat(Deadline.current().remaining()).isEqualTo(ofSeconds(2));
    }
    assertThat(Deadline.current().isBounded()).isFalse();
    assertThat(log.list).isEmpty();
  }

  @Test
  void aShieldIsFreeOfTheOuterDeadline() {
    try (Deadline.Scope outer = in(0).attach()) {
      try (Deadline.Scope shield = Deadline.shield()) {
        assertThat(Deadline.current().isBounded()).isFalse();
      }
      try (Deadline.Scope shield = Deadline.shield(ofSeconds(5))) {
        assertThat(Deadline.current().remaining()).isEqualTo(ofSeconds(5));
      }
      assertThat(Deadline.current().isExpired()).isTrue();
    }
  }

  @Test
  void closingTwiceDoesNothing() {
    Deadline.Scope first = in(1000).attach();
    first.close();
    try (Deadline.Scope second = in(2000).attach()) {
      first.close();
      assertThat(Deadline.current().remaining()).isEqualTo(ofSeconds(2));
    }
    assertThat(log.list).isEmpty();
  }

  @Test
  void closingOutOfOrderDiscardsInnerScopesAndLogs() {
    Deadline.Scope outer = in(2000).attach();
    Deadline.Scope inner = in(1000).attach();
    outer.close();
    assertThat(Deadline.current().isBounded()).isFalse();
    inner.close();
    assertThat(Deadline.current().isBounded()).isFalse();
    assertThat(log.list).hasSize(1);
    assertThat(log.list.get(0).getFormattedMessage()).contains("Discarding", "1 s");
  }

  @Test
  void aScopeClosedOnAnotherThreadEndsForItsOwner() throws Exception {
    Deadline.Scope scope = in(1000).attach();
    pool.submit(scope::close).get();
    assertThat(Deadline.current().isBounded()).isFalse();
    assertThat(pool.submit(current).get()).isSameAs(Deadline.none());
    assertThat(log.list).hasSize(1);
  }

  @Test
  void aScopeThatAnOperationLeaksIsDiscarded() {
    try (Deadline.Scope outer = in(2000).attach()) {
      every(0).build().call(attempt -> in(1000).attach());
      every(0).build().callAsync(attempt -> completedFuture(in(1000).attach()));
      assertThat(Deadline.current().remaining()).isEqualTo(ofSeconds(2));
    }
  }

  @Test
  void aBackgroundTaskHasNoDeadlineUnlessItWasWrapped() throws Exception {
    Deadline request = in(1000);
    try (Deadline.Scope scope = request.attach()) {
      assertThat(pool.submit(current).get()).isSameAs(Deadline.none());
      assertThat(pool.submit(request.wrapCallable(current)).get()).isSameAs(request);
      assertThat(Deadline.propagating(pool).submit(current).get()).isSameAs(request);
      Executor plain = Deadline.propagating((Executor) pool);
      assertThat(CompletableFuture.supplyAsync(Deadline::current, plain).get()).isSameAs(request);
      assertThat(pool.submit(current).get()).isSameAs(Deadline.none());
    }
  }

  @Test
  void wrappingReplacesAndRestoresWhatTheThreadHad() {
    Deadline carried = in(5000);
    try (Deadline.Scope own = in(1000).attach()) {
      assertThat(carried.wrapSupplier(Deadline::current).get()).isSameAs(carried);
      Runnable failing =
          () -> {
            throw new IllegalStateException(Deadline.current().toString());
          };
      assertThatThrownBy(carried.wrapRunnable(failing)::run).hasMessageContaining("5 s");
      assertThat(Deadline.current().remaining()).isEqualTo(ofSeconds(1));
    }
  }

  @BothModes
  void anExplicitDeadlineInsideAScopeCanOnlyShorten(Mode mode) {
    try (Deadline.Scope scope = in(1000).attach()) {
      assertThat(play(mode, every(0).build(), in(300), hangs()).tookMillis()).isEqualTo(300);
      assertThat(play(mode, every(0).build(), in(5000), hangs()).tookMillis()).isEqualTo(700);
    }
  }

  @BothModes
  void insideAnExpiredScopeTheErrorNamesTheOuterDeadline(Mode mode) {
    try (Deadline.Scope outer = in(1000).attach()) {
      clock.advance(ofSeconds(2));
      try (Deadline.Scope inner = Deadline.after(ofSeconds(5), "inner").attach()) {
        assertThat(play(mode, every(0).build(), succeeds(0)).failure)
            .hasMessage(
                "db gave up before its first attempt: the 1 s deadline set by GET /panel passed.");
      }
    }
  }

  @BothModes
  void aServerHearsOfGiveUpsThroughInnerScopesAndAcrossThreads(Mode mode) throws Exception {
    List<GaveUp> heard = new CopyOnWriteArrayList<>();
    try (Deadline.Scope request = in(5000).observingGiveUps(heard::add).attach();
        Deadline.Scope inner = in(1000).attach()) {
      Deadline.propagating(pool).submit(() -> play(mode, every(1).build(), fails())).get();
    }
    assertThat(heard).extracting(GaveUp::reason).containsExactly(Reason.ATTEMPTS_EXHAUSTED);
    assertThat(heard.get(0).spentRetries()).isTrue();
  }
}
