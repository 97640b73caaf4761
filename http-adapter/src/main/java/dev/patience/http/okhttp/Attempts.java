package dev.patience.http.okhttp;

import dev.patience.Deadline;
import dev.patience.http.ClientAttempt;
import dev.patience.http.ClientCall;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import okhttp3.Call;
import okhttp3.Interceptor;
import okhttp3.Response;
import okio.Timeout;

/**
 * One call's attempts. A cancel is final in OkHttp, so an attempt with a timeout of its own is made
 * by a clone of the call. So is any bounded one of a call that must not look cancelled.
 */
final class Attempts {
  private final Interceptor.Chain chain;
  private final ClientCall<Response> rules;
  private final CancelWatch watch;
  private final boolean sparesTheCall;
  private final long startedAt = System.nanoTime();
  private Call sender;

  Attempts(Interceptor.Chain chain, ClientCall<Response> rules, boolean sparesTheCall) {
    this.sparesTheCall = sparesTheCall;
    this.chain = chain;
    this.rules = rules;
    this.watch = new CancelWatch(chain.call());
    this.sender = chain.call();
  }

  Response run() throws IOException {
    try {
      Response response = rules.execute(this::send);
      if (sender == chain.call() && !rules.bodyDeadline().isBounded() && rules.canResend()) {
        return response; // There is nothing to cut, forward or mark.
      }
      return BoundedBody.attach(response, rules, sender, watch);
    } catch (IOException | RuntimeException | Error failure) {
      watch.close();
      if (failure instanceof Cancelled || watch.cutTheWait()) {
        throw new IOException("Canceled", failure); // As OkHttp reports it.
      }
      throw failure;
    } finally {
      watch.endWait();
    }
  }

  private Response send(ClientAttempt attempt) throws IOException {
    watch.endWait();
    boolean cloned = needsClone(attempt.deadline());
    sender = cloned ? cloneOfTheCall() : chain.call();
    if (cloned) {
      watch.forwardTo(sender);
    }
    Call cancellable = sender;
    AtomicBoolean settled = new AtomicBoolean();
    attempt.onTimeout(
        () -> {
          if (!settled.getAndSet(true)) {
            cancellable.cancel();
          }
        });
    Sending sending = Sending.begin(sender, chain.request(), rules, attempt);
    try (sending) {
      Response response =
          cloned ? sender.execute() : chain.proceed(StreamedBody.watch(chain.request(), sending));
      if (settled.getAndSet(true)) {
        // OkHttp would drop the response of a cancelled call, and say only "Canceled".
        response.close();
        throw new SocketTimeoutException("No response in time");
      }
      if (rules.mayRetry(response.code())) {
        watch.beginWait();
      }
      return response;
    } catch (IOException failure) {
      if ((chain.call().isCanceled() || sender.isCanceled()) && !attempt.deadline().isExpired()) {
        throw new Cancelled(failure);
      }
      if (sending.answered && !attempt.deadline().isExpired()) {
        // An interceptor has refused the response, and may have left it open.
        rules.forbidResending();
      }
      if (!rules.bodyDeadline().isExpired()) {
        watch.beginWait(); // Past the deadline it would take our own cancel for the user's.
      }
      throw failure;
    }
  }

  @SuppressWarnings("ReferenceEquality") // With no earlier timeout, an attempt has the call's own.
  private boolean needsClone(Deadline attemptsOwn) {
    return attemptsOwn != rules.bodyDeadline() || (sparesTheCall && attemptsOwn.isBounded());
  }

  /** A clone would start the client's {@code callTimeout} afresh, and miss the call's own. */
  private Call cloneOfTheCall() {
    Call clone = chain.call().clone();
    Timeout own = chain.call().timeout();
    long left = Math.max(1, own.timeoutNanos() - (System.nanoTime() - startedAt));
    clone.timeout().timeout(own.timeoutNanos() == 0 ? 0 : left, TimeUnit.NANOSECONDS);
    if (own.hasDeadline()) {
      clone.timeout().deadlineNanoTime(own.deadlineNanoTime());
    }
    return clone;
  }

  /** Unchecked, so that the rules do not retry it. */
  private static final class Cancelled extends RuntimeException {
    private static final long serialVersionUID = 1;

    Cancelled(IOException cause) {
      super(cause);
    }
  }
}
