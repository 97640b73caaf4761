package dev.patience.http.apache5;

import dev.patience.http.BlockingAttempt;
import dev.patience.http.BlockingBody;
import dev.patience.http.ClientAttempt;
import dev.patience.http.ClientCall;
import java.io.IOException;
import java.util.Optional;
import org.apache.hc.client5.http.classic.ExecChain;
import org.apache.hc.client5.http.classic.ExecChainHandler;
import org.apache.hc.client5.http.impl.classic.RequestFailedException;
import org.apache.hc.core5.concurrent.CancellableDependency;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.io.support.ClassicRequestBuilder;

/** The first link of the client's chain. It runs the rest once for each attempt. */
final class RetryingExec implements ExecChainHandler {
  private final Apache5Adapter adapter;

  RetryingExec(Apache5Adapter adapter) {
    this.adapter = adapter;
  }

  @Override
  public ClassicHttpResponse execute(
      ClassicHttpRequest request, ExecChain.Scope scope, ExecChain chain)
      throws IOException, HttpException {
    if (scope.execRuntime instanceof AttemptRuntime) {
      return chain.proceed(request, scope); // Left in a builder that was used before.
    }
    HttpHost target = scope.route.getTargetHost();
    HttpEntity body = request.getEntity();
    ClientCall<BlockingAttempt<ClassicHttpResponse>> call =
        adapter.newCall(
            DeadlineApache5.deadlineOf(scope.clientContext),
            request.getMethod(),
            target.getHostName(),
            target.getPort(),
            name -> Optional.ofNullable(Apache5Adapter.firstValue(request, name)),
            body == null || (body.isRepeatable() && body.getContentLength() >= 0));
    BlockingAttempt<ClassicHttpResponse> answered =
        call.<HttpException>execute(attempt -> send(request, scope, chain, call, attempt));
    ClassicHttpResponse response = answered.response();
    if (isStreaming(response)) {
      response.setEntity(
          new BoundedEntity(response.getEntity(), new BlockingBody(call, answered::disconnect)));
    }
    return response;
  }

  private static BlockingAttempt<ClassicHttpResponse> send(
      ClassicHttpRequest request,
      ExecChain.Scope scope,
      ExecChain chain,
      ClientCall<?> call,
      ClientAttempt rules)
      throws IOException, HttpException {
    BlockingAttempt<ClassicHttpResponse> attempt = new BlockingAttempt<>(rules);
    if (scope.originalRequest instanceof CancellableDependency) {
      ((CancellableDependency) scope.originalRequest)
          .setDependency(
              () -> {
                attempt.abort(new RequestFailedException("Request aborted"));
                return true;
              });
    }
    ExecChain.Scope own =
        new ExecChain.Scope(
            scope.exchangeId,
            scope.route,
            scope.originalRequest,
            new AttemptRuntime(scope.execRuntime, attempt, call),
            scope.clientContext);
    // The chain adds headers to the request that it is given.
    ClassicHttpRequest copy = ClassicRequestBuilder.copy(request).build();
    return attempt.<HttpException>run(
        unused -> chain.proceed(copy, own), RetryingExec::isStreaming);
  }

  private static boolean isStreaming(ClassicHttpResponse response) {
    return response.getEntity() != null && response.getEntity().isStreaming();
  }
}
