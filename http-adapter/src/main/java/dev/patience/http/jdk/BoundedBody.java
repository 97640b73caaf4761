package dev.patience.http.jdk;

import dev.patience.Alarm;
import dev.patience.Deadline;
import java.io.IOException;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Stands between the client and the subscriber of a body, so that the subscriber can be chosen
 * late, and the body be cut at any time. Signals stay in order, and no lock is held around them.
 */
final class BoundedBody<T> implements BodySubscriber<T>, Flow.Subscription {
  /** Reading an unwanted body saves its connection, but is not worth much time. */
  private static final Duration DRAIN_LIMIT = Duration.ofMillis(100);

  /** The client is told that the body is ready at once, so that it returns without it. */
  final boolean held;

  private final CompletableFuture<BodySubscriber<T>> chosen = new CompletableFuture<>();
  private final CompletableFuture<T> content = new CompletableFuture<>();

  // Guarded by this.
  private Flow.@Nullable Subscription source;
  private @Nullable BodySubscriber<T> target;
  private @Nullable Alarm alarm;
  private @Nullable Throwable failure;
  private boolean ended;
  private boolean wasCut;
  private boolean subscribed;
  private boolean endSignalled;
  /** Signals that are running. There may be several, since a request can deliver at once. */
  private int signalling;

  BoundedBody(boolean held) {
    this.held = held;
  }

  /** Lets the body flow. If it has not ended by the deadline, {@code onLate} runs. */
  void deliverTo(BodySubscriber<T> subscriber, Deadline deadline, Runnable onLate) {
    Objects.requireNonNull(subscriber, "The body handler returned null");
    synchronized (this) {
      if (target != null) {
        return;
      }
      target = subscriber;
      alarm = ended ? null : deadline.onExpiry(onLate);
    }
    subscribeWhenReady();
    chosen.complete(subscriber);
  }

  @SuppressWarnings("NullAway") // Nobody will ask for the body.
  void discard() {
    Deadline limit = Deadline.after(DRAIN_LIMIT);
    deliverTo(BodySubscribers.replacing(null), limit, () -> cut(new IOException("Discarded")));
  }

  /** Fails the body and closes its connection, unless it has ended. */
  void cut(Throwable why) {
    if (claim(why)) {
      closeConnection();
    }
  }

  /** The first half of {@link #cut}. Returns false if the body had ended. */
  synchronized boolean claim(Throwable why) {
    boolean first = end(why);
    wasCut |= first;
    return first;
  }

  /** The second half of {@link #cut}. */
  void closeConnection() {
    Flow.Subscription subscription;
    Throwable why;
    synchronized (this) {
      subscription = source;
      why = failure;
    }
    try {
      // The subscriber hears first, or the client would tell it only that it was cancelled.
      signalEnd();
    } finally {
      if (subscription != null) {
        subscription.cancel();
      }
      content.completeExceptionally(why);
    }
  }

  synchronized @Nullable Throwable cutBy() {
    return wasCut ? failure : null;
  }

  /** Asks the subscriber for its result, which may block, as a mapping of a stream does. */
  CompletableFuture<T> content() {
    Futures.forward(chosen.thenCompose(BodySubscriber::getBody), content);
    return content;
  }

  @Override
  public CompletionStage<T> getBody() {
    return held ? CompletableFuture.completedFuture(null) : content();
  }

  @Override
  public void onSubscribe(Flow.Subscription subscription) {
    boolean unwanted;
    synchronized (this) {
      source = subscription;
      unwanted = wasCut;
    }
    if (unwanted) {
      subscription.cancel();
    }
    subscribeWhenReady();
  }

  @Override
  public void onNext(List<ByteBuffer> buffers) {
    BodySubscriber<T> subscriber;
    synchronized (this) {
      subscriber = ended ? null : target;
      if (subscriber != null) {
        signalling++;
      }
    }
    if (subscriber != null) {
      try {
        subscriber.onNext(buffers);
      } finally {
        signalled();
      }
    }
    // After the last bytes the client pools the connection. The cutter's cancel, if under way by
    // then, would close it under its next user.
    if (cutBy() != null) {
      source().cancel();
    }
  }

  @Override
  public void onError(Throwable why) {
    if (end(why)) {
      signalEnd();
      content.completeExceptionally(why);
    }
  }

  @Override
  public void onComplete() {
    end(null);
    signalEnd();
  }

  @Override
  public void request(long count) {
    source().request(count);
  }

  @Override
  public void cancel() {
    disarm();
    source().cancel();
  }

  private synchronized Flow.Subscription source() {
    return Objects.requireNonNull(source);
  }

  private synchronized boolean end(@Nullable Throwable why) {
    if (ended) {
      return false;
    }
    ended = true;
    failure = why;
    disarm();
    return true;
  }

  private synchronized void disarm() {
    if (alarm != null) {
      alarm.cancel();
    }
  }

  private void subscribeWhenReady() {
    BodySubscriber<T> subscriber;
    synchronized (this) {
      if (subscribed || source == null || target == null) {
        return;
      }
      subscribed = true;
      subscriber = target;
      signalling++;
    }
    try {
      subscriber.onSubscribe(this);
    } finally {
      signalled();
    }
  }

  private void signalled() {
    synchronized (this) {
      if (--signalling > 0 || !ended) {
        return;
      }
    }
    signalEnd();
  }

  /** Tells the subscriber of the end, or leaves that to the signal that is running. */
  private void signalEnd() {
    BodySubscriber<T> subscriber;
    Throwable why;
    synchronized (this) {
      if (!subscribed || target == null || signalling > 0 || endSignalled) {
        return;
      }
      endSignalled = true;
      subscriber = target;
      why = failure;
    }
    if (why == null) {
      subscriber.onComplete();
    } else {
      subscriber.onError(why);
    }
  }
}
