package dev.patience.http.apache5;

import dev.patience.http.BlockingAttempt;
import java.io.IOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManager;
import org.apache.hc.client5.http.io.LeaseRequest;
import org.apache.hc.client5.http.io.ManagedHttpClientConnection;
import org.apache.hc.core5.concurrent.Cancellable;
import org.apache.hc.core5.concurrent.CancellableDependency;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.impl.io.HttpRequestExecutor;
import org.apache.hc.core5.http.io.HttpClientConnection;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.util.Timeout;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * What an attempt holds of the pool. The client tells it, so that it can be aborted.
 *
 * <p>Only a request executor gets to see a connection, and setting one would replace the user's.
 * But the standard pool's lease gives the same endpoint when asked again, and an endpoint shows its
 * connection to any executor, even one that sends nothing.
 */
final class Lease implements CancellableDependency {
  private static final String STANDARD_POOL = PoolingHttpClientConnectionManager.class.getName();
  private static final ClassicHttpRequest NEVER_SENT = new BasicClassicHttpRequest("HEAD", "/");

  private final BlockingAttempt<?> attempt;
  private @Nullable LeaseRequest pooled;

  Lease(BlockingAttempt<?> attempt) {
    this.attempt = attempt;
  }

  @Override
  public void setDependency(Cancellable held) {
    if (held instanceof LeaseRequest) {
      boolean standard = held.getClass().getName().startsWith(STANDARD_POOL);
      pooled = standard ? (LeaseRequest) held : null;
    }
    attempt.holding(held::cancel);
  }

  @Override
  public boolean isCancelled() {
    return attempt.isAborted();
  }

  @Override
  public boolean cancel() {
    attempt.disconnect();
    return true;
  }

  /** Returns the connection of a connected endpoint, or null if it is not the standard pool's. */
  @Nullable ManagedHttpClientConnection connection(HttpContext context) throws IOException {
    if (pooled == null) {
      return null;
    }
    try {
      return ((Sighting)
              pooled.get(Timeout.ONE_MILLISECOND).execute("", NEVER_SENT, Look.INSTANCE, context))
          .connection;
    } catch (InterruptedException | ExecutionException | TimeoutException | HttpException e) {
      throw new IllegalStateException("A granted lease neither waits nor fails", e);
    }
  }

  private static final class Look extends HttpRequestExecutor {
    static final Look INSTANCE = new Look();

    @Override
    public ClassicHttpResponse execute(
        ClassicHttpRequest request, HttpClientConnection connection, HttpContext context) {
      return new Sighting((ManagedHttpClientConnection) connection);
    }
  }

  @SuppressWarnings("serial") // It never leaves this file.
  private static final class Sighting extends BasicClassicHttpResponse {
    final ManagedHttpClientConnection connection;

    Sighting(ManagedHttpClientConnection connection) {
      super(200, "");
      this.connection = connection;
    }
  }
}
