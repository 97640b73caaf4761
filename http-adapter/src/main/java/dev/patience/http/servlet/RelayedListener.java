package dev.patience.http.servlet;

import java.io.IOException;
import javax.servlet.AsyncContext;
import javax.servlet.AsyncEvent;
import javax.servlet.AsyncListener;
import javax.servlet.ServletResponse;

/** Gives an application's listener events that lead to our context, not the container's. */
final class RelayedListener implements AsyncListener {
  private final AsyncListener listener;
  private final Answer answer;

  RelayedListener(AsyncListener listener, Answer answer) {
    this.listener = listener;
    this.answer = answer;
  }

  @Override
  public void onTimeout(AsyncEvent event) throws IOException {
    listener.onTimeout(watched(event));
  }

  @Override
  public void onError(AsyncEvent event) throws IOException {
    listener.onError(watched(event));
  }

  @Override
  public void onComplete(AsyncEvent event) throws IOException {
    listener.onComplete(watched(event));
  }

  /** The new cycle's context is not ours yet. A listener that renews itself must stay relayed. */
  @Override
  public void onStartAsync(AsyncEvent event) throws IOException {
    listener.onStartAsync(with(answer.watch(event.getAsyncContext()), event));
  }

  private AsyncEvent watched(AsyncEvent event) {
    AsyncContext context = answer.async;
    return context == null ? event : with(context, event);
  }

  private AsyncEvent with(AsyncContext context, AsyncEvent event) {
    ServletResponse supplied = event.getSuppliedResponse();
    return new AsyncEvent(
        context,
        event.getSuppliedRequest(),
        supplied == null ? null : MarkedResponse.once(supplied, answer),
        event.getThrowable());
  }
}
