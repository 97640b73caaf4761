package dev.patience.http;

import dev.patience.Attempt;
import dev.patience.CallRules;
import dev.patience.Deadline;
import dev.patience.DeadlineExceededException;
import dev.patience.GaveUp;
import dev.patience.Listener;
import dev.patience.OutcomeUnknown;
import dev.patience.Retrier;
import dev.patience.Verdict;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Instant;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeoutException;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * For adapters: one request, and the rules for sending it again. An attempt ends at the response's
 * headers. The adapter then bounds the body by {@link #bodyDeadline}.
 *
 * @param <R> a response whose headers have arrived, and whose body is unread
 */
public final class ClientCall<R> {
  private final ClientAdapter<R> adapter;
  private final Retrier retrier;
  private final Deadline deadline;
  private final boolean idempotent;
  private volatile boolean replayable;
  private volatile boolean metClosedConnection;
  private volatile @Nullable ClientAttempt latest;
  private boolean bodyTimedOut;

  ClientCall(
      ClientAdapter<R> adapter,
      Retrier retrier,
      Deadline deadline,
      boolean idempotent,
      boolean replayable) {
    this.adapter = adapter;
    this.retrier = retrier;
    this.deadline = deadline;
    this.idempotent = idempotent;
    this.replayable = replayable;
  }

  /** Makes the attempts on this thread. Running out of time throws the client's timeout type. */
  @SuppressWarnings("unchecked") // Whatever else is thrown can only be an E, or unchecked.
  public <E extends Exception> R execute(Send<R, E> send) throws IOException, E {
    try {
      return retrier.call(deadline, rules(), attempt -> sendPastClosedConnections(send, attempt));
    } catch (Exception failure) {
      throw (E) translate(failure);
    }
  }

  /** Makes the attempts without blocking. Cancelling the future stops them. */
  public CompletableFuture<R> executeAsync(Send<CompletionStage<R>, Exception> send) {
    CompletableFuture<R> attempts =
        retrier.callAsync(deadline, rules(), attempt -> send.run(begin(attempt)));
    CompletableFuture<R> result = new CompletableFuture<>();
    Object unused =
        attempts.whenComplete(
            (response, failure) -> {
              if (failure != null) {
                result.completeExceptionally(translate(failure));
              } else if (!result.complete(response)) {
                adapter.release(response);
              }
            });
    unused = result.whenComplete((response, failure) -> stop(attempts));
    return result;
  }

  /** Returns whether a request that has left could be sent again. */
  public boolean canResend() {
    return idempotent && replayable;
  }

  /** Returns whether a response with this status might be released, and the request resent. */
  public boolean mayRetry(int status) {
    return isTransient(status) && canResend();
  }

  /**
   * Returns whether the attempt met a pooled connection that the server had closed, and may send
   * again at once. {@link #execute} asks this itself.
   */
  public boolean resendsAtOnce(ClientAttempt attempt, IOException failure) {
    // Only once unprobed, or a server that drops requests would get one for each connection.
    boolean looksClosed =
        attempt.reusedConnection()
            && canResend()
            && !metClosedConnection
            && !adapter.isPermanent(failure)
            && !(failure instanceof InterruptedIOException);
    if (attempt.deadline().isExpired() || !(attempt.failedProbe() || looksClosed)) {
      return false;
    }
    metClosedConnection = true;
    return true;
  }

  /** Notes that sending again cannot work, as when the request's body has come up short. */
  public void forbidResending() {
    replayable = false;
  }

  /** Returns when the response's body is due. An attempt timeout does not apply to it. */
  public Deadline bodyDeadline() {
    ClientAttempt attempt = latest;
    return attempt == null ? deadline : attempt.callDeadline();
  }

  /** Returns what the response's body fails with when its deadline passes. */
  public IOException bodyTimeout() {
    Deadline due = bodyDeadline();
    String message =
        retrier.name() + " ran out of time in the response's body: " + due + " has passed";
    IOException timeout = adapter.newTimeout(message);
    timeout.initCause(new DeadlineExceededException(due, null));
    if (isFirstBodyTimeout() && !due.isProbe()) {
      adapter.log.warn(message, null);
      retrier.listener().cancelled(adapter.policy.retrier.name(), Listener.Work.BODY);
    }
    return bodyFailure(timeout);
  }

  private synchronized boolean isFirstBodyTimeout() {
    boolean first = !bodyTimedOut;
    bodyTimedOut = true;
    return first;
  }

  /** Marks a failure of the response's body, so that no outer retrier repeats a write. */
  public <X extends Throwable> X bodyFailure(X failure) {
    return idempotent ? failure : OutcomeUnknown.mark(failure);
  }

  private static void stop(CompletableFuture<?> attempts) {
    if (!attempts.isDone()) {
      attempts.cancel(true);
    }
  }

  /** A pooled connection that the server had closed costs no attempt and no wait. */
  private <E extends Exception> R sendPastClosedConnections(Send<R, E> send, Attempt attempt)
      throws IOException, E {
    while (true) {
      ClientAttempt begun = begin(attempt);
      try {
        return send.run(begun);
      } catch (IOException failure) {
        if (!resendsAtOnce(begun, failure)) {
          throw failure;
        }
      }
    }
  }

  private ClientAttempt begin(Attempt attempt) {
    ClientAttempt begun =
        new ClientAttempt(attempt, adapter.policy, metClosedConnection || !canResend());
    latest = begun;
    return begun;
  }

  private CallRules<R> rules() {
    return CallRules.<R>defaults()
        .judgingResults(this::judgeResponse)
        .hidingResults()
        .judgingFailures(this::judgeFailure)
        .releasing(adapter::release)
        .overlappingWhile(() -> false);
  }

  private Verdict judgeResponse(R response) {
    int status = adapter.status(response);
    if (!DoNotRetry.appliesTo(status)) {
      return Verdict.accept();
    }
    String what = "HTTP " + status;
    if (adapter.header(response, DoNotRetry.HEADER) != null) {
      return Verdict.stop(what + " with " + DoNotRetry.HEADER, GaveUp.Reason.ALREADY_RETRIED);
    }
    if (!isTransient(status)) {
      return Verdict.accept();
    }
    if (!canResend()) {
      return Verdict.stop(what, GaveUp.Reason.NOT_RETRYABLE);
    }
    String wait = adapter.header(response, "Retry-After");
    return wait == null
        ? Verdict.retry(what)
        : Verdict.retryAfter(
            what, RetryAfter.parse(wait, adapter.header(response, "Date"), Instant.now()));
  }

  private Verdict judgeFailure(Throwable failure) {
    ClientAttempt attempt = latest;
    boolean left = attempt != null && attempt.close();
    if (left && !idempotent) {
      OutcomeUnknown.mark(failure);
    }
    Throwable judged = attempt == null ? failure : attempt.judgedAs(failure);
    return Failures.isTransient(judged) && !adapter.isPermanent(failure) && (!left || canResend())
        ? Verdict.retry("")
        : Verdict.accept();
  }

  /** Returns whether this is one of the statuses that a call retries, where it can resend. */
  public static boolean isTransient(int status) {
    return status == 408 || status == 429 || status == 502 || status == 503 || status == 504;
  }

  private Throwable translate(Throwable failure) {
    if (failure instanceof DeadlineExceededException || failure instanceof TimeoutException) {
      return timeout(failure);
    }
    if (failure instanceof CancellationException && Thread.currentThread().isInterrupted()) {
      return new InterruptedIOException("Interrupted before a retry").initCause(failure);
    }
    return failure;
  }

  private IOException timeout(Throwable cause) {
    Throwable explanation = GaveUp.find(cause).map(Throwable.class::cast).orElse(cause);
    IOException timeout = adapter.newTimeout(String.valueOf(explanation.getMessage()));
    timeout.initCause(cause);
    return timeout;
  }

  /** Sends the request once. */
  @FunctionalInterface
  public interface Send<T, E extends Exception> {
    /** Returns the response, or for an asynchronous call a stage that gives it. */
    T run(ClientAttempt attempt) throws IOException, E;
  }
}
