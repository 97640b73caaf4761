package dev.patience;

import dev.patience.GaveUp.Reason;
import dev.patience.StopRule.Decision;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Runs a call's attempts in turn, on the caller's thread. */
final class BlockingCall {
  private BlockingCall() {}

  @SuppressWarnings("NullAway") // The result is null only if the operation's was.
  static <T, E extends Exception> T run(Call<T> call, Retrier.Operation<T, E> operation) throws E {
    Clock clock = call.clock();
    for (long now = call.startedAt; !call.deadline.isExpiredAt(now); now = clock.nanoTime()) {
      Try attempt = new Try(call, now);
      T result = null;
      Throwable failure = null;
      // Most attempts have the caller's own deadline, and can share its scope.
      ScopeStack shared = ScopeStack.holding(attempt.deadline());
      try (Deadline.Scope scope = shared == null ? ScopeStack.push(attempt.deadline()) : null) {
        if (call.retrier.limits.interrupts) {
          attempt.watch();
        }
        result = operation.run(attempt);
      } catch (Throwable thrown) {
        failure = thrown;
      }
      if (shared != null) {
        shared.discardInnerScopes();
      }
      boolean interruptedByUs = attempt.finish();

      boolean callerGetsResult = false;
      Setback setback;
      Decision decision;
      try {
        now = clock.nanoTime();
        setback =
            failure == null
                ? call.returned(attempt, result, attempt.answeredOr(now))
                : call.failed(attempt, failure, interruptedByUs, now);
        if (setback == null) {
          callerGetsResult = true;
          return result;
        }
        decision = decide(call, setback, now);
        if (decision.stop != null) {
          Throwable end = call.giveUp(setback, decision.stop, now);
          if (end != null) {
            throw BlockingCall.<E>asDeclared(end);
          }
          callerGetsResult = true;
          return result;
        }
      } finally {
        if (!callerGetsResult) {
          call.rules.release(result);
        }
      }
      BlockingCall.<E>await(call, setback, decision.wait);
    }
    throw call.outOfTime(clock.nanoTime());
  }

  private static Decision decide(Call<?> call, Setback setback, long now) {
    return setback.stop == null && Thread.currentThread().isInterrupted()
        ? Decision.stop(Reason.INTERRUPTED)
        : call.commit(setback, call.plan(setback, 0, now), now);
  }

  private static <E extends Exception> void await(Call<?> call, Setback setback, long wait)
      throws E {
    try {
      call.clock().sleep(wait);
    } catch (InterruptedException interrupt) {
      Thread.currentThread().interrupt();
      // A rejected result has been released by now, so there is nothing to return.
      Setback last =
          setback.isFailure()
              ? setback
              : new Setback(new CancellationException("Interrupted before a retry"), null, 0);
      Throwable end = call.giveUp(last, Reason.INTERRUPTED, call.clock().nanoTime());
      throw BlockingCall.<E>asDeclared(Objects.requireNonNull(end));
    }
  }

  /** Throws the operation's own failure, which can only be an E or unchecked. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  private static <E extends Exception> E asDeclared(Throwable failure) {
    if (failure instanceof Error) {
      throw (Error) failure;
    }
    if (failure instanceof AttemptTimeout) {
      // It is checked and the operation does not declare it, so no caller could catch it.
      String why = GaveUp.find(failure).map(GaveUp::getMessage).orElse(failure.toString());
      throw new DeadlineExceededException(why, failure);
    }
    return (E) failure;
  }

  private static final class Try extends RunningAttempt {
    /** The thread to interrupt. Once stopped, it is null unless the interrupt flag is ours. */
    private @Nullable Thread toInterrupt;

    private volatile @Nullable Long answeredAt;

    Try(Call<?> call, long now) {
      super(
          call.nextAttemptNumber(),
          call.retrier.limits.forAttempt(call.deadline, now),
          call.deadline,
          now);
      this.toInterrupt = call.retrier.limits.interrupts ? Thread.currentThread() : null;
    }

    @Override
    void ring() {
      stop();
    }

    @Override
    void onStopping() {
      if (toInterrupt != null && !toInterrupt.isInterrupted()) {
        toInterrupt.interrupt();
      } else {
        toInterrupt = null;
      }
    }

    @Override
    public void answered() {
      if (end()) {
        answeredAt = deadline().clock.nanoTime();
      }
    }

    long answeredOr(long now) {
      Long at = answeredAt;
      return at == null ? now : at;
    }

    /** Ends the attempt and takes back our interrupt. Returns whether there was one. */
    boolean finish() {
      boolean interruptedByUs = !end() && toInterrupt != null;
      if (interruptedByUs) {
        Thread.interrupted();
      }
      return interruptedByUs;
    }
  }
}
