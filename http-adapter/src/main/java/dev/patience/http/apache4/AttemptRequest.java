package dev.patience.http.apache4;

import dev.patience.http.BlockingAttempt;
import java.net.URI;
import java.net.URISyntaxException;
import org.apache.http.HttpEntity;
import org.apache.http.HttpEntityEnclosingRequest;
import org.apache.http.HttpRequest;
import org.apache.http.ProtocolVersion;
import org.apache.http.RequestLine;
import org.apache.http.client.methods.Configurable;
import org.apache.http.client.methods.HttpRequestBase;
import org.apache.http.client.methods.HttpUriRequest;
import org.apache.http.concurrent.Cancellable;
import org.apache.http.conn.ConnectionReleaseTrigger;
import org.apache.http.impl.execchain.RequestAbortedException;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Stands in for the user's request during one attempt, since aborting a request is final. */
class AttemptRequest extends HttpRequestBase {
  private final HttpRequest original;
  private final BlockingAttempt<?> attempt;
  private final WatchingContext context;

  private AttemptRequest(
      HttpRequest original, BlockingAttempt<?> attempt, WatchingContext context) {
    this.original = original;
    this.attempt = attempt;
    this.context = context;
    setURI(uriOf(original));
    setHeaders(original.getAllHeaders());
    if (original instanceof Configurable) {
      setConfig(((Configurable) original).getConfig());
    }
  }

  static HttpRequest of(HttpRequest original, BlockingAttempt<?> attempt, WatchingContext context) {
    return original instanceof HttpEntityEnclosingRequest
        ? new WithEntity((HttpEntityEnclosingRequest) original, attempt, context)
        : new AttemptRequest(original, attempt, context);
  }

  /** The client passes its place in the pool's queue, and then the connection that it got. */
  @Override
  public void setCancellable(Cancellable held) {
    attempt.holding(held::cancel);
    if (held instanceof ConnectionReleaseTrigger) {
      context.prepareConnection();
    }
  }

  @Override
  public void abort() {
    attempt.abort(new RequestAbortedException("Request aborted"));
  }

  @Override
  public boolean isAborted() {
    return attempt.isAborted();
  }

  @Override
  public String getMethod() {
    return original instanceof HttpUriRequest
        ? ((HttpUriRequest) original).getMethod()
        : getRequestLine().getMethod();
  }

  @Override
  public RequestLine getRequestLine() {
    return original.getRequestLine();
  }

  @Override
  public ProtocolVersion getProtocolVersion() {
    return original.getProtocolVersion();
  }

  @Override
  @Deprecated
  public org.apache.http.params.HttpParams getParams() {
    return original.getParams();
  }

  private static @Nullable URI uriOf(HttpRequest request) {
    if (request instanceof HttpUriRequest) {
      return ((HttpUriRequest) request).getURI();
    }
    try {
      return new URI(request.getRequestLine().getUri());
    } catch (URISyntaxException malformed) {
      return null; // The client then sends the request line as it is.
    }
  }

  private static final class WithEntity extends AttemptRequest
      implements HttpEntityEnclosingRequest {
    private final boolean expectsContinue;
    private @Nullable HttpEntity entity;

    WithEntity(
        HttpEntityEnclosingRequest original, BlockingAttempt<?> attempt, WatchingContext context) {
      super(original, attempt, context);
      this.expectsContinue = original.expectContinue();
      this.entity = original.getEntity();
    }

    @Override
    public boolean expectContinue() {
      return expectsContinue;
    }

    @Override
    public @Nullable HttpEntity getEntity() {
      return entity;
    }

    @Override
    public void setEntity(@Nullable HttpEntity entity) {
      this.entity = entity;
    }
  }
}
