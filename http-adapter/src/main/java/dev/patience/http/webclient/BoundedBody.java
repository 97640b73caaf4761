package dev.patience.http.webclient;

import dev.patience.Alarm;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.reactivestreams.Subscription;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/**
 * A response's body that ends at the deadline, whether or not anybody reads it. Reactor's own
 * {@code timeout} would not do: it needs a subscriber, and drops a buffer that races with it.
 */
final class BoundedBody extends Flux<DataBuffer> {
  /** More buffers than a connector ever holds, yet an endless source cannot spin on it. */
  private static final int ALL_THAT_ARRIVED = 1 << 16;

  private final Flux<DataBuffer> source;
  private final Exchange exchange;
  private final Alarm alarm;

  // Only one of these is ever set, under this lock.
  private volatile @Nullable Relay reader;
  private @Nullable Supplier<Throwable> whyDiscarded;

  BoundedBody(Flux<DataBuffer> source, Exchange exchange) {
    this.source = source;
    this.exchange = exchange;
    this.alarm = exchange.call.bodyDeadline().onExpiry(this::expire);
  }

  /** Frees a body without waiting for it. */
  static void discard(Flux<? extends DataBuffer> body) {
    body.subscribe(
        new BaseSubscriber<DataBuffer>() {
          @Override
          protected void hookOnSubscribe(Subscription subscription) {
            stop(subscription);
          }

          @Override
          protected void hookOnNext(DataBuffer buffer) {
            DataBufferUtils.release(buffer);
          }

          @Override
          protected void hookOnError(Throwable failure) {
            // Nobody wants this body.
          }
        });
  }

  /**
   * Reactor Netty pools a connection once the whole body has arrived, yet closes it on a cancel if
   * some of that is unread. Taking what has arrived first spares the connection's next user.
   */
  private static void stop(Subscription subscription) {
    subscription.request(ALL_THAT_ARRIVED);
    subscription.cancel();
  }

  @Override
  public void subscribe(CoreSubscriber<? super DataBuffer> subscriber) {
    Relay relay = new Relay(subscriber);
    Supplier<Throwable> failure;
    boolean first;
    synchronized (this) {
      failure = whyDiscarded;
      first = failure == null && reader == null;
      if (first) {
        reader = relay;
      }
    }
    if (failure != null) {
      Operators.error(subscriber, failure.get());
    } else if (first) {
      relay.start();
    } else {
      source.subscribe(subscriber); // The connector refuses a second reader in its own way.
    }
  }

  /** Frees the body, unless it has a reader. */
  void abandon() {
    if (discardUnread(() -> new CancellationException("The exchange was cancelled"))) {
      alarm.cancel();
    }
  }

  private void expire() {
    discardUnread(this::timeout);
    Relay relay = reader;
    if (relay != null) {
      relay.cut();
    }
  }

  private boolean discardUnread(Supplier<Throwable> why) {
    synchronized (this) {
      if (reader != null || whyDiscarded != null) {
        return false;
      }
      whyDiscarded = why;
    }
    discard(source);
    return true;
  }

  private Throwable timeout() {
    return exchange.translate(exchange.call.bodyTimeout());
  }

  /** Passes the body on, and puts the timeout between two signals. */
  private final class Relay extends Operators.DeferredSubscription
      implements CoreSubscriber<DataBuffer> {
    private final CoreSubscriber<? super DataBuffer> subscriber;

    // Guarded by this. The first signal under way is onSubscribe.
    private int signalling = 1;
    private boolean ended;
    private boolean owesTimeout;

    Relay(CoreSubscriber<? super DataBuffer> subscriber) {
      this.subscriber = subscriber;
    }

    void start() {
      subscriber.onSubscribe(this);
      signalled();
      source.subscribe(this);
    }

    @Override
    public Context currentContext() {
      return subscriber.currentContext();
    }

    @Override
    public void onSubscribe(Subscription subscription) {
      if (hasEnded()) {
        stop(subscription);
      } else {
        set(subscription);
      }
    }

    @Override
    public void onNext(DataBuffer buffer) {
      synchronized (this) {
        if (ended) {
          DataBufferUtils.release(buffer);
          return;
        }
        signalling++;
      }
      subscriber.onNext(buffer);
      signalled();
    }

    @Override
    public void onError(Throwable failure) {
      if (end()) {
        subscriber.onError(exchange.call.bodyFailure(failure));
      }
    }

    @Override
    public void onComplete() {
      if (end()) {
        subscriber.onComplete();
      }
    }

    @Override
    public void cancel() {
      if (end()) {
        stopSource();
      }
    }

    void cut() {
      synchronized (this) {
        if (ended) {
          return;
        }
        ended = true;
        owesTimeout = true;
        signalling++;
      }
      stopSource();
      signalled();
    }

    /** The same two steps as {@link BoundedBody#stop}. */
    private void stopSource() {
      request(ALL_THAT_ARRIVED);
      super.cancel();
    }

    private void signalled() {
      synchronized (this) {
        if (--signalling > 0 || !owesTimeout) {
          return;
        }
      }
      subscriber.onError(timeout());
    }

    private synchronized boolean hasEnded() {
      return ended;
    }

    private boolean end() {
      alarm.cancel();
      synchronized (this) {
        boolean first = !ended;
        ended = true;
        return first;
      }
    }
  }
}
