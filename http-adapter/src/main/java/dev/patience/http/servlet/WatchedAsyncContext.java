package dev.patience.http.servlet;

import java.io.IOException;
import javax.servlet.AsyncContext;
import javax.servlet.AsyncEvent;
import javax.servlet.AsyncListener;
import javax.servlet.ServletContext;
import javax.servlet.ServletException;
import javax.servlet.ServletRequest;
import javax.servlet.ServletResponse;

/**
 * Sees how an asynchronous request ends. The container's own context would hand out a response that
 * bypasses {@link MarkedResponse}, and does not say whether a listener has handled a timeout.
 */
final class WatchedAsyncContext implements AsyncContext {
  private final Answer answer;
  private volatile AsyncContext context;

  /** After the end, the container may be using the same response object for somebody else. */
  private volatile boolean ended;

  WatchedAsyncContext(AsyncContext context, Answer answer) {
    this.context = context;
    this.answer = answer;
  }

  void restart(AsyncContext next) {
    context = next;
    ended = false;
  }

  boolean hasEnded() {
    return ended;
  }

  /** Call it as the dispatch ends, so that the application's listeners get their turn first. */
  void listenLast() {
    if (!ended) {
      context.addListener(new Unhandled());
    }
  }

  @Override
  public ServletResponse getResponse() {
    return MarkedResponse.once(context.getResponse(), answer);
  }

  @Override
  public ServletRequest getRequest() {
    return WatchedRequest.once(context.getRequest(), answer);
  }

  /** The task gets no deadline by itself, since it may feed a stream. */
  @Override
  public void start(Runnable task) {
    context.start(
        () -> {
          try {
            task.run();
          } catch (RuntimeException failure) {
            if (!answered(failure)) {
              throw failure;
            }
          }
        });
  }

  @Override
  public void complete() {
    if (!ended) {
      answer.mark();
    }
    ended = true;
    context.complete();
  }

  @Override
  public void dispatch() {
    ended = true;
    context.dispatch();
  }

  @Override
  public void dispatch(String path) {
    ended = true;
    context.dispatch(path);
  }

  @Override
  public void dispatch(ServletContext application, String path) {
    ended = true;
    context.dispatch(application, path);
  }

  @Override
  public void addListener(AsyncListener listener) {
    context.addListener(new RelayedListener(listener, answer));
  }

  @Override
  public void addListener(
      AsyncListener listener, ServletRequest request, ServletResponse response) {
    context.addListener(new RelayedListener(listener, answer), request, response);
  }

  @Override
  public <T extends AsyncListener> T createListener(Class<T> type) throws ServletException {
    return context.createListener(type);
  }

  @Override
  public boolean hasOriginalRequestAndResponse() {
    return context.hasOriginalRequestAndResponse();
  }

  @Override
  public void setTimeout(long millis) {
    context.setTimeout(millis);
  }

  @Override
  public long getTimeout() {
    return context.getTimeout();
  }

  /** Under the lock, as the container's timeout may be answering at the same moment. */
  private synchronized boolean answered(RuntimeException failure) {
    try {
      // Tomcat would put a failure that comes after the end on the connection's next response.
      return ended ? answer.isOutOfTime(failure) : answer.answerFailure(failure);
    } catch (IOException unsent) {
      failure.addSuppressed(unsent);
      return false;
    }
  }

  private synchronized void end() {
    ended = true;
  }

  /** Acts on what the application's listeners have left to the container. */
  private final class Unhandled implements AsyncListener {
    @Override
    public void onTimeout(AsyncEvent event) throws IOException {
      synchronized (WatchedAsyncContext.this) {
        if (!ended) {
          answer.answerTimeout();
        }
        ended = true;
      }
    }

    @Override
    public void onError(AsyncEvent event) {
      end();
    }

    @Override
    public void onComplete(AsyncEvent event) {
      end();
    }

    @Override
    public void onStartAsync(AsyncEvent event) {
      // The next cycle has a listener of its own.
    }
  }
}
