package dev.patience.http.jdk;

import dev.patience.http.ClientAttempt;
import dev.patience.http.ClientCall;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublisher;
import java.nio.ByteBuffer;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Flow;

/**
 * A request's body, watched for two things.
 *
 * <p>The client asks for the length once it is connected, to write the headers. A request whose
 * body was never asked anything has not left, which no exception's type can tell: a {@code
 * ConnectException} may come from a redirect after a delivered POST.
 *
 * <p>A publisher does not say whether it can be replayed. One that comes up short is failed, so
 * that no server takes part of a body for the whole.
 */
final class WatchedBody implements BodyPublisher {
  private final BodyPublisher body;
  private final ClientAttempt attempt;
  private final ClientCall<?> call;

  WatchedBody(BodyPublisher body, ClientAttempt attempt, ClientCall<?> call) {
    // A request that is taken from a response and sent again still holds the old watcher.
    this.body = body instanceof WatchedBody ? ((WatchedBody) body).body : body;
    this.attempt = attempt;
    this.call = call;
  }

  @Override
  public long contentLength() {
    if (!attempt.tryLeave()) {
      throw new CancellationException("The caller has left");
    }
    return body.contentLength();
  }

  @Override
  public void subscribe(Flow.Subscriber<? super ByteBuffer> subscriber) {
    body.subscribe(new Counter(subscriber, contentLength()));
  }

  private final class Counter implements Flow.Subscriber<ByteBuffer> {
    private final Flow.Subscriber<? super ByteBuffer> client;
    private long missing;

    Counter(Flow.Subscriber<? super ByteBuffer> client, long length) {
      this.client = client;
      this.missing = length;
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      client.onSubscribe(subscription);
    }

    @Override
    public void onNext(ByteBuffer buffer) {
      missing -= buffer.remaining();
      client.onNext(buffer);
    }

    @Override
    public void onError(Throwable failure) {
      call.forbidResending();
      client.onError(failure);
    }

    @Override
    public void onComplete() {
      if (missing > 0) {
        onError(new IOException("The request's body came up " + missing + " bytes short"));
      } else {
        client.onComplete();
      }
    }
  }
}
