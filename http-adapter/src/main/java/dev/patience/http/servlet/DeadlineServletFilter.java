package dev.patience.http.servlet;

import dev.patience.Deadline;
import dev.patience.http.ServerCall;
import dev.patience.http.ServerPolicy;
import java.io.IOException;
import java.util.Objects;
import javax.servlet.DispatcherType;
import javax.servlet.Filter;
import javax.servlet.FilterChain;
import javax.servlet.ServletException;
import javax.servlet.ServletRequest;
import javax.servlet.ServletResponse;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;

/**
 * Gives each request to a servlet application a {@link Deadline}. Put it before the filters that
 * should run under that deadline.
 *
 * <pre>{@code
 * FilterRegistration.Dynamic filter =
 *     context.addFilter("deadline", new DeadlineServletFilter(ServerPolicy.edge(ofSeconds(30))));
 * filter.setAsyncSupported(true);
 * filter.addMappingForUrlPatterns(EnumSet.of(REQUEST, ASYNC, ERROR), false, "/*");
 * }</pre>
 *
 * <p>It sets no timer, so it never ends a stream or an upgraded connection.
 */
public final class DeadlineServletFilter implements Filter {
  private static final String ATTRIBUTE = Answer.class.getName();

  private final ServerPolicy policy;

  /**
   * Creates a filter. The policy's paths are within the application: they omit its context path.
   */
  public DeadlineServletFilter(ServerPolicy policy) {
    this.policy = Objects.requireNonNull(policy, "policy");
  }

  /**
   * Returns the deadline of a request that is still being answered, on any thread, or {@link
   * Deadline#none()} if the filter has not seen it.
   */
  public static Deadline deadlineOf(ServletRequest request) {
    Answer answer = (Answer) request.getAttribute(ATTRIBUTE);
    return answer == null ? Deadline.none() : answer.deadline;
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    Answer answer = (Answer) request.getAttribute(ATTRIBUTE);
    DispatcherType type = request.getDispatcherType();
    if (type == DispatcherType.REQUEST) {
      arrive((HttpServletRequest) request, (HttpServletResponse) response, chain);
    } else if (answer != null && (type == DispatcherType.ASYNC || type == DispatcherType.ERROR)) {
      resume(answer, (HttpServletRequest) request, (HttpServletResponse) response, chain);
    } else {
      chain.doFilter(request, response);
    }
  }

  private void arrive(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    ServerCall call = new ServerCall(policy, new RequestView(request));
    // An earlier instance of this filter may have set a shorter deadline.
    Answer answer = new Answer(call, call.deadline().earliest(deadlineOf(request)), response);
    request.setAttribute(ATTRIBUTE, answer);
    if (answer.deadline.isExpired()) {
      answer.refuse();
      return;
    }
    try (Deadline.Scope scope = answer.deadline.attach()) {
      dispatch(
          answer, new WatchedRequest(request, answer), new MarkedResponse(response, answer), chain);
    } finally {
      endUnlessAsync(answer);
    }
  }

  private static void resume(
      Answer answer, HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    // The budget is for beginning an answer. A stream that has begun may go on for hours.
    boolean streaming =
        request.getDispatcherType() == DispatcherType.ASYNC && response.isCommitted();
    try (Deadline.Scope scope = (streaming ? Deadline.none() : answer.deadline).attach()) {
      answer.mark(response, response.getStatus());
      dispatch(
          answer,
          (HttpServletRequest) WatchedRequest.once(request, answer),
          (HttpServletResponse) MarkedResponse.once(response, answer),
          chain);
    } finally {
      if (!streaming && request.getDispatcherType() == DispatcherType.ASYNC) {
        endUnlessAsync(answer);
      }
    }
  }

  private static void endUnlessAsync(Answer answer) {
    if (answer.async == null) {
      answer.call.ended();
    }
  }

  private static void dispatch(
      Answer answer, HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    answer.async = null;
    try {
      chain.doFilter(request, response);
      // Once the request is asynchronous, the response belongs to another thread.
      if (!request.isAsyncStarted()) {
        answer.mark(response, response.getStatus());
      }
    } catch (IOException | ServletException | RuntimeException failure) {
      if (request.getDispatcherType() == DispatcherType.ERROR || !answer.answerFailure(failure)) {
        throw failure;
      }
    } finally {
      WatchedAsyncContext async = answer.async;
      if (async != null) {
        async.listenLast();
      }
    }
  }
}
