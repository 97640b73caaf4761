package dev.patience;

import dev.patience.GaveUp.Reason;
import dev.patience.Listener.Outcome;
import dev.patience.StopRule.Decision;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.slf4j.MDC;

/**
 * Runs a call's attempts without blocking, overlapping them if asked.
 *
 * <p>Each event decides under the lock, and returns what to do about it. That is done outside the
 * lock, since operations, releases and continuations may block.
 */
final class AsyncCall<T> {
  @SuppressWarnings("UnnecessaryLambda") // It reads better than a reference to an empty method.
  private static final Runnable NOTHING = () -> {};

  private final Promise promise = new Promise();
  private final @Nullable Map<String, String> mdc = MDC.getCopyOfContextMap();
  private final Retrier.AsyncOperation<T> operation;
  private final Call<T> call;

  // Guarded by this, as the call is.
  private final List<Try> running = new ArrayList<>(1);
  /** The alarm for the next attempt: a retry that is decided, or an overlap that is planned. */
  private @Nullable Next next;

  /** The end of the waits that the server has asked for, in answer to any attempt. */
  private long quietUntil;

  private boolean over;

  AsyncCall(Call<T> call, Retrier.AsyncOperation<T> operation) {
    this.call = call;
    this.operation = operation;
    this.quietUntil = call.startedAt;
  }

  CompletableFuture<T> start() {
    if (call.retrier.policy.overlaps || call.deadline.isExpiredAt(call.startedAt)) {
      handle(() -> begin(call.startedAt), null);
    } else {
      // No other thread knows this call yet, so the usual start needs no lock.
      Try first = new Try(call.startedAt);
      running.add(first);
      first.watch();
      first.launch();
    }
    return promise;
  }

  /** Runs an event. If a user's predicate throws, that ends the call, and frees the result. */
  private void handle(Supplier<Runnable> event, @Nullable T result) {
    Runnable then;
    synchronized (this) {
      try {
        then = over || promise.isDone() ? releasing(result, end()) : event.get();
      } catch (Throwable broken) {
        then = releasing(result, fail(broken));
      }
    }
    then.run();
  }

  private Runnable begin(long now) {
    if (call.deadline.isExpiredAt(now)) {
      noteAbandoned(now);
      return fail(call.outOfTime(now));
    }
    Try attempt = new Try(now);
    running.add(attempt);
    Runnable planOverlap = call.retrier.policy.overlaps ? planOverlap(now) : NOTHING;
    return () -> {
      if (attempt.watchUnlessStopped()) {
        attempt.launch();
      }
      planOverlap.run();
    };
  }

  private Runnable planOverlap(long now) {
    Decision plan = call.plan(Setback.stillRunning(call.retrier.latencies.slow()), 0, now);
    return plan.stop == null ? schedule(new Next(now + plan.wait, plan)) : NOTHING;
  }

  private Runnable schedule(Next alarm) {
    next = alarm;
    return () -> {
      call.clock().arm(alarm);
      synchronized (this) {
        if (next != alarm) {
          alarm.cancel();
        }
      }
    };
  }

  private void dropNext() {
    if (next != null) {
      next.cancel();
      next = null;
    }
  }

  private Runnable due(Next alarm) {
    if (next != alarm) {
      return NOTHING;
    }
    next = null;
    long now = call.clock().nanoTime();
    if (alarm.overlap != null) {
      Decision atOnce = new Decision(null, 0, alarm.overlap.squeezed);
      if (!call.rules.mayOverlap.getAsBoolean()
          || call.commit(Setback.stillRunning(0), atOnce, now).stop != null) {
        return NOTHING;
      }
    }
    return begin(now);
  }

  private Runnable ended(Try attempt, @Nullable T result, @Nullable Throwable failure) {
    running.remove(attempt);
    long now = call.clock().nanoTime();
    Setback setback =
        failure == null
            ? call.returned(attempt, result, now)
            : call.failed(attempt, failure, /* interruptedByUs= */ false, now);
    if (setback == null) {
      return succeed(result);
    }
    if (setback.stop != null) {
      return giveUp(setback, setback.stop, result, now);
    }
    long quiet = Math.max(setback.requestedWait, quietUntil - now);
    quietUntil = now + quiet;
    return retry(attempt, new Setback(setback.failure, null, quiet), result, now);
  }

  private Runnable retry(Try attempt, Setback setback, @Nullable T result, long now) {
    Next planned = next;
    boolean retryIsDecided = planned != null && planned.overlap == null;
    Decision decision;
    Decision overlap = null;
    if (!retryIsDecided && (call.isLatest(attempt) || running.isEmpty())) {
      dropNext();
      boolean overlaps = call.retrier.policy.overlaps && call.rules.mayOverlap.getAsBoolean();
      long waited = overlaps ? now - attempt.startedAt : 0;
      decision = call.commit(setback, call.plan(setback, waited, now), now);
    } else if (planned != null && setback.requestedWait > Math.max(0, planned.when - now)) {
      // The next attempt is planned already, but sooner than the server now asks.
      dropNext();
      overlap = planned.overlap;
      decision = call.plan(setback, Nanos.MAX, now);
    } else {
      return releasing(result, NOTHING);
    }
    if (decision.stop == null) {
      return releasing(result, schedule(new Next(now + decision.wait, overlap)));
    }
    // An earlier attempt that is still running may yet succeed.
    return running.isEmpty()
        ? giveUp(setback, decision.stop, result, now)
        : releasing(result, NOTHING);
  }

  private Runnable giveUp(Setback setback, Reason reason, @Nullable T result, long now) {
    noteAbandoned(now);
    Throwable failure = call.giveUp(setback, reason, now);
    return failure == null ? succeed(result) : releasing(result, fail(failure));
  }

  private void noteAbandoned(long now) {
    running.forEach(attempt -> call.abandoned(attempt, now));
  }

  private Runnable succeed(@Nullable T result) {
    Runnable stopOthers = end();
    return () -> {
      stopOthers.run();
      if (!promise.deliver(result)) {
        call.rules.release(result);
      }
    };
  }

  private Runnable fail(Throwable failure) {
    Runnable stopOthers = end();
    return () -> {
      stopOthers.run();
      promise.fail(failure);
    };
  }

  private Runnable end() {
    over = true;
    dropNext();
    if (running.isEmpty()) {
      return NOTHING;
    }
    List<Try> abandoned = List.copyOf(running);
    running.clear();
    return () -> abandoned.forEach(Try::abandon);
  }

  private Runnable releasing(@Nullable T result, Runnable then) {
    if (result == null || !call.rules.releases()) {
      return then;
    }
    return () -> {
      // On a worker, since a release that blocks must not make the call late.
      call.clock().execute(() -> call.rules.release(result));
      then.run();
    };
  }

  private static void setMdc(@Nullable Map<String, String> context) {
    if (context == null) {
      MDC.clear();
    } else {
      MDC.setContextMap(context);
    }
  }

  private final class Next extends TimerEntry {
    /** The plan, if this is an overlap: one that has spent nothing yet, and may not happen. */
    final @Nullable Decision overlap;

    Next(long when, @Nullable Decision overlap) {
      super(when);
      this.overlap = overlap;
    }

    @Override
    void ring() {
      handle(() -> due(this), null);
    }
  }

  /** Ends the call if its owner completes it, more cheaply than a dependent stage would. */
  private final class Promise extends CompletableFuture<T> {
    @Override
    public boolean complete(@Nullable T result) {
      return endCall(super.complete(result));
    }

    @Override
    public boolean completeExceptionally(Throwable failure) {
      return endCall(super.completeExceptionally(failure));
    }

    @Override
    public boolean cancel(boolean interrupt) {
      return endCall(super.cancel(interrupt));
    }

    @Override
    public CompletableFuture<T> completeAsync(Supplier<? extends T> supplier, Executor executor) {
      Object unused = whenComplete((result, failure) -> endCall(true));
      return super.completeAsync(supplier, executor);
    }

    boolean deliver(@Nullable T result) {
      return super.complete(result);
    }

    void fail(Throwable failure) {
      super.completeExceptionally(failure);
    }

    private boolean endCall(boolean completed) {
      AsyncCall.this.handle(AsyncCall.this::end, null);
      return completed;
    }
  }

  private final class Try extends RunningAttempt implements BiConsumer<T, Throwable> {
    /**
     * Written before {@code stopped} is read, and read after it is written, so neither is missed.
     */
    private volatile @Nullable CompletionStage<? extends T> toCancel;

    Try(long now) {
      super(
          call.nextAttemptNumber(),
          call.retrier.limits.forAttempt(call.deadline, now),
          call.deadline,
          now);
    }

    void launch() {
      try {
        CompletionStage<? extends T> stage = number() == 1 ? invoke() : invokeWithCallersMdc();
        if (!call.rules.releases() && call.retrier.limits.cancelsFutures) {
          toCancel = stage;
          if (wasStopped()) {
            cancelStage();
          }
        }
        Object unused = stage.whenComplete(this);
      } catch (Throwable failure) {
        accept(null, failure);
      }
    }

    private CompletionStage<? extends T> invoke() throws Exception {
      try (Deadline.Scope scope = ScopeStack.push(deadline())) {
        return Objects.requireNonNull(operation.start(this), "The operation returned no stage");
      } catch (InterruptedException interrupt) {
        // The exception goes into a future, so the flag is all that this thread's owner will see.
        Thread.currentThread().interrupt();
        throw interrupt;
      }
    }

    private CompletionStage<? extends T> invokeWithCallersMdc() throws Exception {
      Map<String, String> own = MDC.getCopyOfContextMap();
      setMdc(mdc);
      try {
        return invoke();
      } finally {
        setMdc(own);
      }
    }

    @Override
    public void accept(@Nullable T result, @Nullable Throwable thrown) {
      if (!end()) {
        if (thrown == null) {
          call.retrier.reporter.lateResult();
        }
        releasing(result, NOTHING).run();
        return;
      }
      boolean wrapped = thrown instanceof CompletionException && thrown.getCause() != null;
      Throwable failure = thrown != null && wrapped ? thrown.getCause() : thrown;
      handle(() -> ended(this, result, failure), result);
    }

    @Override
    void afterStop() {
      cancelStage();
    }

    private void cancelStage() {
      CompletionStage<? extends T> stage = toCancel;
      if (stage != null) {
        call.clock().execute(() -> stage.toCompletableFuture().cancel(true));
      }
    }

    void abandon() {
      stop();
      call.retrier.reporter.attemptEnded(this, Outcome.ABANDONED, call.clock().nanoTime());
    }

    @Override
    void ring() {
      if (stop()) {
        handle(() -> ended(this, null, new AttemptTimeout(this, null)), null);
      }
    }
  }
}
