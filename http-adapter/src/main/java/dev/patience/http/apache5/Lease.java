package dev.patience.http.apache5;

import dev.patience.Deadline;
import dev.patience.http.BlockingAttempt;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.apache.hc.client5.http.impl.classic.RequestFailedException;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManager;
import org.apache.hc.client5.http.io.LeaseRequest;
import org.apache.hc.client5.http.io.ManagedHttpClientConnection;
import org.apache.hc.core5.concurrent.Cancellable;
import org.apache.hc.core5.concurrent.CancellableDependency;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ConnectionRequestTimeoutException;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.impl.io.HttpRequestExecutor;
import org.apache.hc.core5.http.io.HttpClientConnection;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.io.Closer;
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

  private static final Duration CLOSE_AGAIN_AFTER = Duration.ofMillis(5);

  private final BlockingAttempt<?> attempt;
  private @Nullable LeaseRequest pooled;
  private Runnable abortHeld = () -> {};
  private volatile boolean connecting;
  private Timeout longestWait = Timeout.DISABLED;

  Lease(BlockingAttempt<?> attempt) {
    this.attempt = attempt;
  }

  /**
   * Runs the client's wait for a connection. When that is interrupted, the client stays in the
   * pool's queue, and the connection that it is granted later is lost for good.
   */
  void acquire(Timeout limit, Acquisition clients) throws IOException {
    longestWait = limit;
    try {
      clients.run();
    } catch (UncheckedIOException refused) {
      throw refused.getCause();
    } catch (RequestFailedException failure) {
      attempt.disconnect(); // Leaves the queue of any other pool.
      throw failure;
    } catch (CancellationException cancelled) {
      // That is how the pool reports an interrupt that came before the wait.
      throw new RequestFailedException("Request aborted", cancelled);
    }
  }

  /**
   * Runs the client's connect. After its own abort, it would go on to the host's next address, on a
   * socket that nobody can close. So until it returns, an abort closes one socket after another.
   */
  void connect(HttpContext context, Acquisition clients) throws IOException {
    if (pooled == null) {
      clients.run();
      return;
    }
    connecting = true;
    attempt.holding(() -> closeSockets(context));
    try {
      clients.run();
    } finally {
      connecting = false;
      attempt.holding(abortHeld);
    }
  }

  private void closeSockets(HttpContext context) {
    if (!connecting) {
      return;
    }
    Deadline.after(CLOSE_AGAIN_AFTER).onExpiry(() -> closeSockets(context));
    try {
      ManagedHttpClientConnection connection = connection(context);
      Closer.closeQuietly(connection == null ? null : connection.getSocket());
    } catch (IOException | IllegalStateException noSocket) {
      // It has none yet, or has just been given up.
    }
  }

  @Override
  public void setDependency(Cancellable held) {
    abortHeld = held::cancel;
    attempt.holding(abortHeld);
    if (held instanceof LeaseRequest) {
      boolean standard = held.getClass().getName().startsWith(STANDARD_POOL);
      pooled = standard ? (LeaseRequest) held : null;
      if (pooled != null) {
        awaitTurn(pooled);
      }
    }
  }

  /**
   * Waits in the client's place. Only the client can give a connection back, so it must still get
   * one that is granted just as an interrupt comes.
   */
  private void awaitTurn(LeaseRequest request) {
    try {
      request.get(longestWait);
    } catch (InterruptedException interrupt) {
      request.cancel(); // Either way, the client's own wait now ends at once.
      Thread.currentThread().interrupt();
    } catch (TimeoutException late) {
      throw new UncheckedIOException(new ConnectionRequestTimeoutException(late.getMessage()));
    } catch (ExecutionException failed) {
      throw new UncheckedIOException(
          new RequestFailedException("Request execution failed", failed.getCause()));
    }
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

  /** The client's own way to get a connection. */
  interface Acquisition {
    void run() throws IOException;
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
