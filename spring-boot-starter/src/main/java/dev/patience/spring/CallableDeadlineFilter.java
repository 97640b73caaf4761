package dev.patience.spring;

import dev.patience.Deadline;
import java.io.IOException;
import java.util.concurrent.Callable;
import javax.servlet.Filter;
import javax.servlet.FilterChain;
import javax.servlet.ServletException;
import javax.servlet.ServletRequest;
import javax.servlet.ServletResponse;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.context.request.async.CallableProcessingInterceptor;
import org.springframework.web.context.request.async.WebAsyncUtils;
import org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBodyReturnValueHandler;

/**
 * Carries a request's deadline into its {@code Callable} or {@code WebAsyncTask}. Decorating MVC's
 * executor would not do, since {@code Async} methods share it.
 */
final class CallableDeadlineFilter implements Filter {
  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    WebAsyncUtils.getAsyncManager(request)
        .registerCallableInterceptor(Carrier.class, new Carrier());
    chain.doFilter(request, response);
  }

  /** One for each request, because the request itself may be recycled before its task ends. */
  private static final class Carrier implements CallableProcessingInterceptor {
    private Deadline deadline = Deadline.none();
    private Deadline.@Nullable Scope scope;

    @Override
    public <T> void beforeConcurrentHandling(NativeWebRequest request, Callable<T> task) {
      deadline = Deadline.current();
    }

    @Override
    public <T> void preProcess(NativeWebRequest request, Callable<T> task) {
      // MVC runs a StreamingResponseBody as a Callable too, perhaps on an executor that opted in.
      boolean stream =
          task.getClass().getEnclosingClass() == StreamingResponseBodyReturnValueHandler.class;
      scope = stream ? Deadline.shield() : deadline.attach();
    }

    @Override
    public <T> void postProcess(
        NativeWebRequest request, Callable<T> task, @Nullable Object result) {
      if (scope != null) {
        scope.close();
      }
    }
  }
}
