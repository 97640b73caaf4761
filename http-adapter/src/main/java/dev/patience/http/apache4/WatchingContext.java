package dev.patience.http.apache4;

import dev.patience.http.BlockingAttempt;
import dev.patience.http.ClientCall;
import java.io.IOException;
import java.net.Socket;
import java.util.Objects;
import org.apache.http.HttpConnection;
import org.apache.http.HttpEntityEnclosingRequest;
import org.apache.http.HttpHost;
import org.apache.http.HttpRequest;
import org.apache.http.client.protocol.HttpClientContext;
import org.apache.http.conn.ManagedHttpClientConnection;
import org.apache.http.conn.routing.RouteInfo;
import org.apache.http.protocol.HttpContext;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * A view of the user's context that follows the client's progress. The builder's own hooks come too
 * early, or would replace the user's connection manager or request executor.
 */
final class WatchingContext extends HttpClientContext {
  private final ClientCall<?> call;
  private @Nullable BlockingAttempt<?> attempt;

  WatchingContext(HttpContext users, ClientCall<?> call) {
    super(users);
    this.call = call;
  }

  void begin(BlockingAttempt<?> next, @Nullable HttpHost target) {
    // The context holds one login. After a redirect it is another host's, and must not come along.
    if (attempt != null
        && getTargetAuthState() != null
        && !Objects.equals(getTargetHost(), target)) {
      getTargetAuthState().reset();
    }
    attempt = next;
  }

  /** Probes a pooled connection. The client opens a closed one next, so its name is resolved. */
  void prepareConnection() {
    BlockingAttempt<?> current = Objects.requireNonNull(attempt);
    HttpConnection connection = getConnection();
    try {
      if (connection.isOpen()) {
        Socket socket = socket();
        if (socket == null || current.mayReuse(socket, () -> !connection.isStale())) {
          return;
        }
        connection.close();
      }
    } catch (IOException failure) {
      current.abort(failure);
    }
    RouteInfo route = getHttpRoute();
    HttpHost first = route.getHopTarget(0);
    if (first.getAddress() == null) {
      current.awaitName(first.getHostName());
    }
  }

  /** The request executor clears this flag just before it writes a request. */
  @Override
  public void setAttribute(String name, @Nullable Object value) {
    super.setAttribute(name, value);
    if (Boolean.FALSE.equals(value) && HTTP_REQ_SENT.equals(name)) {
      beforeWriting(getRequest());
    }
  }

  private void beforeWriting(HttpRequest request) {
    if (request.getRequestLine().getMethod().equals("CONNECT")) {
      return; // Only a tunnel is being opened.
    }
    String host = getHttpRoute().getTargetHost().getHostName();
    Objects.requireNonNull(attempt)
        .leave(socket(), host, request::setHeader, request::removeHeaders);
    if (call.canResend() && request instanceof HttpEntityEnclosingRequest) {
      HttpEntityEnclosingRequest upload = (HttpEntityEnclosingRequest) request;
      if (upload.getEntity() != null) {
        upload.setEntity(new CountedEntity(upload.getEntity(), call));
      }
    }
  }

  private @Nullable Socket socket() {
    HttpConnection connection = getConnection();
    return connection instanceof ManagedHttpClientConnection
        ? ((ManagedHttpClientConnection) connection).getSocket()
        : null;
  }
}
