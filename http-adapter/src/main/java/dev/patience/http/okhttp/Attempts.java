package dev.patience.http.okhttp;

import dev.patience.http.ClientAttempt;
import dev.patience.http.ClientCall;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import okhttp3.Call;
import okhttp3.Interceptor;
import okhttp3.Response;

/**
 * One call's attempts. A cancel is final in OkHttp, so an attempt with a timeout of its own is made
 * by a clone of the call.
 */
final class Attempts {
  private final Interceptor.Chain chain;
  private final ClientCall<Response> rules;
  private final CancelWatch watch;
  private Call sender;

  Attempts(Interceptor.Chain chain, ClientCall<Response> rules) {
    this.chain = chain;
    this.rules = rules;
    this.watch = new CancelWatch(chain.call());
    this.sender = chain.call();
  }

  Response run() throws IOException {
    try {
      Response response = rules.execute(this::send);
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
    boolean cloned = endsBeforeTheCall(attempt);
    sender = cloned ? chain.call().clone() : chain.call();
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
      Response response = cloned ? sender.execute() : chain.proceed(chain.request());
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
      if (chain.call().isCanceled() && !attempt.deadline().isExpired()) {
        throw new Cancelled(failure);
      }
      if (sending.answered && !attempt.deadline().isExpired()) {
        rules.forbidResending(); // An interceptor has refused the response, and may have left it
        // open.
      }
      if (!rules.bodyDeadline().isExpired()) {
        watch.beginWait(); // Past the deadline it would take our own cancel for the user's.
      }
      throw failure;
    }
  }

  private boolean endsBeforeTheCall(ClientAttempt attempt) {
    // Read in this order, one and the same deadline never seems to be earlier than itself.
    Duration attemptLeft = attempt.deadline().remaining();
    return attemptLeft.compareTo(rules.bodyDeadline().remaining()) < 0;
  }

  /** Unchecked, so that the rules do not retry it. */
  private static final class Cancelled extends RuntimeException {
    private static final long serialVersionUID = 1;

    Cancelled(IOException cause) {
      super(cause);
    }
  }
}
