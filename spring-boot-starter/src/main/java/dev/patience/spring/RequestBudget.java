package dev.patience.spring;

import dev.patience.Deadline;
import dev.patience.http.servlet.DeadlineServletFilter;
import java.util.Set;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;
import reactor.core.CoreSubscriber;
import reactor.core.Scannable;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * Gives a request's deadline only to the WebClient calls that its answer waits for. That must be
 * known before a call leaves, or its header would have the next service cut it. It shows in who
 * subscribed at the end of the chain.
 */
final class RequestBudget {
  private static final String MVC =
      "org.springframework.web.servlet.mvc.method.annotation.ReactiveTypeHandler$";

  /** A plain {@code subscribe()}, and MVC's streams. None of these classes is public. */
  private static final Set<String> OUTLIVE_THE_BUDGET =
      Set.of(
          "reactor.core.publisher.LambdaSubscriber",
          "reactor.core.publisher.LambdaMonoSubscriber",
          MVC + "SseEmitterSubscriber",
          MVC + "JsonEmitterSubscriber",
          MVC + "TextEmitterSubscriber");

  private static final Object FEEDS_A_STREAM = new Object();

  private RequestBudget() {}

  /** Returns a context for calls that feed a stream, although their subscriber is none. */
  static ContextView lifted() {
    return Context.of(FEEDS_A_STREAM, true);
  }

  /** Returns a context that takes this thread's deadline to calls that start on Reactor's. */
  static ContextView carried() {
    return Context.of(RequestBudget.class, Deadline.current());
  }

  /** Returns the deadline of a call that starts now, on this thread. */
  static Deadline forCallOf(CoreSubscriber<?> subscriber) {
    Deadline current = Deadline.current();
    Deadline carried =
        subscriber
            .currentContext()
            .<Deadline>getOrEmpty(RequestBudget.class)
            .orElse(Deadline.none());
    if (!subscriber.currentContext().hasKey(FEEDS_A_STREAM)
        && !OUTLIVE_THE_BUDGET.contains(endOfChain(subscriber).getClass().getName())) {
      return current.earliest(carried);
    }
    return isTheRequests(current) ? Deadline.none() : current;
  }

  private static Object endOfChain(Object subscriber) {
    Object end = subscriber;
    for (Object next = end;
        next != null;
        next = Scannable.from(end).scanUnsafe(Scannable.Attr.ACTUAL)) {
      end = next;
    }
    return end;
  }

  /** A shorter deadline that the handler attached is its own choice, and holds. */
  private static boolean isTheRequests(Deadline deadline) {
    RequestAttributes request = RequestContextHolder.getRequestAttributes();
    return request != null && deadline.equals(Servlets.deadlineOf(request));
  }

  /** Loaded only within a request, since the servlet API may be absent. */
  private static final class Servlets {
    static Deadline deadlineOf(RequestAttributes request) {
      return request instanceof ServletRequestAttributes
          ? DeadlineServletFilter.deadlineOf(((ServletRequestAttributes) request).getRequest())
          : Deadline.none();
    }
  }
}
