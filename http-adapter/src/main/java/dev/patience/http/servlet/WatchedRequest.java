package dev.patience.http.servlet;

import javax.servlet.AsyncContext;
import javax.servlet.ServletRequest;
import javax.servlet.ServletRequestWrapper;
import javax.servlet.ServletResponse;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletRequestWrapper;

/** A request whose {@link AsyncContext} is a {@link WatchedAsyncContext}. */
final class WatchedRequest extends HttpServletRequestWrapper {
  private final Answer answer;

  WatchedRequest(HttpServletRequest request, Answer answer) {
    super(request);
    this.answer = answer;
  }

  /** As {@link MarkedResponse#once}. */
  static ServletRequest once(ServletRequest request, Answer answer) {
    boolean watched =
        request instanceof WatchedRequest
            || (request instanceof ServletRequestWrapper
                && ((ServletRequestWrapper) request).isWrapperFor(WatchedRequest.class));
    return watched ? request : new WatchedRequest((HttpServletRequest) request, answer);
  }

  @Override
  public AsyncContext startAsync() {
    return answer.watch(super.startAsync());
  }

  @Override
  public AsyncContext startAsync(ServletRequest request, ServletResponse response) {
    return answer.watch(super.startAsync(request, response));
  }

  @Override
  public AsyncContext getAsyncContext() {
    AsyncContext containers = super.getAsyncContext();
    AsyncContext watched = answer.async;
    return watched == null ? containers : watched;
  }
}
