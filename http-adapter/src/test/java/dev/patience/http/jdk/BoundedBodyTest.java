package dev.patience.http.jdk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.patience.Deadline;
import java.io.IOException;
import java.net.http.HttpResponse.BodySubscribers;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.Flow;
import org.junit.jupiter.api.Test;

/** Orders of events that real sockets bring about too rarely to test. */
class BoundedBodyTest implements Flow.Subscription {
  private boolean cancelled;

  @Test
  void bytesThatOvertakeACutCloseTheConnectionBeforeTheClientCanPoolIt() {
    BoundedBody<Void> body = new BoundedBody<>(false);
    body.deliverTo(BodySubscribers.discarding(), Deadline.none(), () -> {});
    body.onSubscribe(this);
    body.onNext(List.of(ByteBuffer.allocate(1)));
    assertThat(cancelled).isFalse();

    body.claim(new IOException("Cut"));
    body.onNext(List.of(ByteBuffer.allocate(1)));
    assertThat(cancelled).isTrue();
  }

  @Override
  public void request(long count) {}

  @Override
  public void cancel() {
    cancelled = true;
  }
}
