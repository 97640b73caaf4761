package dev.patience.http.servlet;

import dev.patience.Deadline;
import dev.patience.RateLimitedLog;
import dev.patience.http.ServerCall;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.servlet.AsyncContext;
import javax.servlet.http.HttpServletResponse;
import org.checkerframework.checker.nullness.qual.Nullable;

/** One request's state across its dispatches, and what we write to its response. */
final class Answer {
  private static final RateLimitedLog log = new RateLimitedLog(DeadlineServletFilter.class);

  /** These describe the body that the handler meant to send. */
  private static final Pattern ABOUT_THE_BODY =
      Pattern.compile(
          "content-(type|length|encoding|language|range|location|disposition)|transfer-encoding"
              + "|etag|last-modified|expires|cache-control",
          Pattern.CASE_INSENSITIVE);

  final Deadline deadline;

  /** Null unless the latest dispatch made the request asynchronous. */
  volatile @Nullable WatchedAsyncContext async;

  final ServerCall call;
  private final HttpServletResponse response;
  private @Nullable WatchedAsyncContext context;

  Answer(ServerCall call, Deadline deadline, HttpServletResponse response) {
    this.call = call;
    this.deadline = deadline;
    this.response = response;
  }

  /** Begins an asynchronous cycle. The Servlet API promises the same context for each. */
  synchronized WatchedAsyncContext watch(AsyncContext containers) {
    if (context == null) {
      context = new WatchedAsyncContext(containers, this);
    } else {
      context.restart(containers);
    }
    async = context;
    return context;
  }

  /** Adds {@code Do-Not-Retry} if that status calls for it, unless the handler set its own. */
  void mark(HttpServletResponse target, int status) {
    Optional<String> reason = call.doNotRetry(status);
    if (reason.isPresent() && !target.containsHeader(ServerCall.DO_NOT_RETRY)) {
      target.setHeader(ServerCall.DO_NOT_RETRY, reason.get());
    }
  }

  void mark() {
    mark(response, response.getStatus());
  }

  /** Returns whether the failure has been answered. If not, it is the container's to report. */
  boolean answerFailure(Throwable failure) throws IOException {
    boolean answered = answer(call.statusFor(failure));
    if (answered) {
      log.warn(answered(), failure);
    }
    return answered;
  }

  void refuse() throws IOException {
    log.warn(answered() + ", too late to run its handler", null);
    response.sendError(ServerCall.OUT_OF_TIME);
  }

  private String answered() {
    return "Answered " + ServerCall.OUT_OF_TIME + " to a request with " + deadline;
  }

  boolean isOutOfTime(Throwable failure) {
    return call.statusFor(failure).equals(Optional.of(ServerCall.OUT_OF_TIME));
  }

  /** Answers in place of the container, whose own timeout for an asynchronous request gives 500. */
  void answerTimeout() throws IOException {
    answer(call.statusForNoAnswer());
  }

  private boolean answer(Optional<Integer> status) throws IOException {
    if (status.isEmpty() || response.isCommitted()) {
      return false;
    }
    if (status.get() != ServerCall.OUT_OF_TIME) {
      // The container keeps the header, and picks the error page by the exception's type.
      mark(response, status.get());
      return false;
    }
    forgetBody();
    mark(response, ServerCall.OUT_OF_TIME);
    response.sendError(ServerCall.OUT_OF_TIME);
    WatchedAsyncContext started = async;
    if (started != null && !started.hasEnded()) {
      started.complete();
    }
    return true;
  }

  /** Only a reset removes a header. Cookies, CORS and security headers have to outlive it. */
  private void forgetBody() {
    Map<String, List<String>> kept = new LinkedHashMap<>();
    for (String name : response.getHeaderNames()) {
      if (!ABOUT_THE_BODY.matcher(name).matches()) {
        kept.put(name, new ArrayList<>(response.getHeaders(name)));
      }
    }
    response.reset();
    kept.forEach(
        (name, values) -> {
          values.stream().limit(1).forEach(value -> response.setHeader(name, value));
          values.stream().skip(1).forEach(value -> response.addHeader(name, value));
        });
  }
}
