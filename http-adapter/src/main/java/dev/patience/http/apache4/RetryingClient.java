package dev.patience.http.apache4;

import dev.patience.WorstCase;
import dev.patience.http.BlockingAttempt;
import dev.patience.http.BlockingBody;
import dev.patience.http.ClientAttempt;
import dev.patience.http.ClientCall;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.http.HttpEntity;
import org.apache.http.HttpEntityEnclosingRequest;
import org.apache.http.HttpHost;
import org.apache.http.HttpRequest;
import org.apache.http.HttpResponse;
import org.apache.http.client.config.RequestConfig;
import org.apache.http.client.methods.CloseableHttpResponse;
import org.apache.http.client.methods.Configurable;
import org.apache.http.client.methods.HttpExecutionAware;
import org.apache.http.client.methods.HttpUriRequest;
import org.apache.http.impl.client.CloseableHttpClient;
import org.apache.http.impl.execchain.RequestAbortedException;
import org.apache.http.protocol.BasicHttpContext;
import org.apache.http.protocol.HttpContext;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Runs the user's client once for each attempt. */
final class RetryingClient extends CloseableHttpClient implements Configurable {
  private final CloseableHttpClient client;
  private final Apache4Adapter adapter;

  RetryingClient(CloseableHttpClient client, Apache4Adapter adapter) {
    this.client = client;
    this.adapter = adapter;
  }

  @Override
  protected CloseableHttpResponse doExecute(
      @Nullable HttpHost target, HttpRequest request, @Nullable HttpContext given)
      throws IOException {
    HttpContext users = given == null ? new BasicHttpContext() : given;
    ClientCall<BlockingAttempt<CloseableHttpResponse>> call =
        adapter.newCall(
            DeadlineApache4.deadlineOf(users),
            request instanceof HttpUriRequest
                ? ((HttpUriRequest) request).getMethod()
                : request.getRequestLine().getMethod(),
            target == null ? "" : target.getHostName(),
            target == null ? -1 : target.getPort(),
            name -> Optional.ofNullable(Apache4Adapter.firstValue(request, name)),
            isReplayable(request));
    WatchingContext context = new WatchingContext(users, call);
    BlockingAttempt<CloseableHttpResponse> answered =
        call.execute(attempt -> send(target, request, context, attempt));
    CloseableHttpResponse response = answered.response();
    return isStreaming(response)
        ? new BoundedResponse(response, new BlockingBody(call, answered::disconnect))
        : response;
  }

  private BlockingAttempt<CloseableHttpResponse> send(
      @Nullable HttpHost target, HttpRequest request, WatchingContext context, ClientAttempt rules)
      throws IOException {
    BlockingAttempt<CloseableHttpResponse> attempt = new BlockingAttempt<>(rules);
    if (request instanceof HttpExecutionAware) {
      ((HttpExecutionAware) request)
          .setCancellable(
              () -> {
                attempt.abort(new RequestAbortedException("Request aborted"));
                return true;
              });
    }
    context.begin(attempt, target);
    HttpRequest copy = AttemptRequest.of(request, attempt, context);
    return attempt.run(
        unused -> client.execute(target, copy, context), RetryingClient::isStreaming);
  }

  private static boolean isReplayable(HttpRequest request) {
    HttpEntity body =
        request instanceof HttpEntityEnclosingRequest
            ? ((HttpEntityEnclosingRequest) request).getEntity()
            : null;
    return body == null || (body.isRepeatable() && body.getContentLength() >= 0);
  }

  private static boolean isStreaming(HttpResponse response) {
    return response.getEntity() != null && response.getEntity().isStreaming();
  }

  WorstCase worstCase() {
    RequestConfig own = Objects.requireNonNullElse(getConfig(), RequestConfig.DEFAULT);
    return adapter.worstCase(
        Map.of(
            "connectionRequestTimeout", (long) own.getConnectionRequestTimeout(),
            "connectTimeout", (long) own.getConnectTimeout(),
            "socketTimeout", (long) own.getSocketTimeout()));
  }

  /** Spring's request factory merges its timeouts into this. */
  @Override
  public @Nullable RequestConfig getConfig() {
    return client instanceof Configurable ? ((Configurable) client).getConfig() : null;
  }

  @Override
  public void close() throws IOException {
    client.close();
  }

  @Override
  @Deprecated
  public org.apache.http.params.HttpParams getParams() {
    return client.getParams();
  }

  @Override
  @Deprecated
  public org.apache.http.conn.ClientConnectionManager getConnectionManager() {
    return client.getConnectionManager();
  }
}
