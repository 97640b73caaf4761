package dev.patience.http.apache5;

import dev.patience.http.BlockingAttempt;
import dev.patience.http.ClientCall;
import java.io.IOException;
import java.util.Objects;
import org.apache.hc.client5.http.HttpRoute;
import org.apache.hc.client5.http.classic.ExecRuntime;
import org.apache.hc.client5.http.io.ManagedHttpClientConnection;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.concurrent.CancellableDependency;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.util.TimeValue;
import org.checkerframework.checker.nullness.qual.Nullable;

/** One attempt's access to connections: a fork of the client's, which can be aborted alone. */
final class AttemptRuntime implements ExecRuntime {
  private final BlockingAttempt<?> attempt;
  private final ClientCall<?> call;
  private final Lease lease;
  private final ExecRuntime runtime;
  private @Nullable HttpRoute route;

  AttemptRuntime(ExecRuntime clients, BlockingAttempt<?> attempt, ClientCall<?> call) {
    this.attempt = attempt;
    this.call = call;
    this.lease = new Lease(attempt);
    this.runtime = clients.fork(lease);
  }

  @Override
  public void acquireEndpoint(
      String id, HttpRoute route, @Nullable Object state, HttpClientContext context)
      throws IOException {
    this.route = route;
    lease.acquire(
        context.getRequestConfig().getConnectionRequestTimeout(),
        () -> runtime.acquireEndpoint(id, route, state, context));
    ManagedHttpClientConnection pooled = connection(context);
    if (pooled != null && !attempt.mayReuse(pooled.getSocket(), () -> isOpen(pooled))) {
      runtime.disconnectEndpoint(); // The chain then connects again.
    }
  }

  @Override
  public void connectEndpoint(HttpClientContext context) throws IOException {
    HttpHost first = Objects.requireNonNull(route).getHopTarget(0);
    if (first.getAddress() == null) {
      attempt.awaitName(first.getHostName());
    }
    lease.connect(context, () -> runtime.connectEndpoint(context));
  }

  @Override
  public ClassicHttpResponse execute(
      String id, ClassicHttpRequest request, HttpClientContext context)
      throws IOException, HttpException {
    if (!runtime.isEndpointConnected()) {
      connectEndpoint(context); // After a proxy's challenge, the client would connect unwatched.
    }
    if (!request.getMethod().equals("CONNECT")) { // That only opens a tunnel.
      ManagedHttpClientConnection connection = connection(context);
      attempt.leave(
          connection == null ? null : connection.getSocket(),
          Objects.requireNonNull(route).getTargetHost().getHostName(),
          request::setHeader,
          request::removeHeaders);
      if (call.canResend() && request.getEntity() != null) {
        request.setEntity(new CountedEntity(request.getEntity(), call));
      }
    }
    return runtime.execute(id, request, context);
  }

  private @Nullable ManagedHttpClientConnection connection(HttpClientContext context)
      throws IOException {
    return runtime.isEndpointConnected() ? lease.connection(context) : null;
  }

  private static boolean isOpen(ManagedHttpClientConnection connection) {
    try {
      return !connection.isStale();
    } catch (IOException broken) {
      return false;
    }
  }

  @Override
  public boolean isExecutionAborted() {
    return runtime.isExecutionAborted();
  }

  @Override
  public boolean isEndpointAcquired() {
    return runtime.isEndpointAcquired();
  }

  @Override
  public void releaseEndpoint() {
    runtime.releaseEndpoint();
  }

  @Override
  public void discardEndpoint() {
    runtime.discardEndpoint();
  }

  @Override
  public boolean isEndpointConnected() {
    return runtime.isEndpointConnected();
  }

  @Override
  public void disconnectEndpoint() throws IOException {
    runtime.disconnectEndpoint();
  }

  @Override
  public void upgradeTls(HttpClientContext context) throws IOException {
    runtime.upgradeTls(context);
  }

  @Override
  public boolean isConnectionReusable() {
    return runtime.isConnectionReusable();
  }

  @Override
  public void markConnectionReusable(@Nullable Object state, TimeValue validFor) {
    runtime.markConnectionReusable(state, validFor);
  }

  @Override
  public void markConnectionNonReusable() {
    runtime.markConnectionNonReusable();
  }

  @Override
  public ExecRuntime fork(CancellableDependency dependency) {
    return runtime.fork(dependency);
  }
}
