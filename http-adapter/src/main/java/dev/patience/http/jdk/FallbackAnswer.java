package dev.patience.http.jdk;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsExchange;
import dev.patience.RateLimitedLog;
import dev.patience.http.ServerCall;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Answers for a handler that did not.
 *
 * <p>Closing an unanswered exchange closes the socket without touching the streams, so {@code
 * setStreams} cannot see it. The handler gets a wrapper, which puts that close off until the chain
 * has ended.
 */
final class FallbackAnswer {
  private static final Logger log = LoggerFactory.getLogger(DeadlineHttpFilter.class);
  private static final RateLimitedLog warnings = new RateLimitedLog(DeadlineHttpFilter.class);
  private static final int NOT_ANSWERED = -1;
  private static final int NO_BODY = -1;

  private final HttpExchange exchange;
  private final ServerCall call;
  private final Map<String, List<String>> headersBefore = new HashMap<>();

  // Guarded by this, since a handler may pass the exchange to another thread.
  private boolean chainEnded;
  private boolean closePutOff;

  FallbackAnswer(HttpExchange exchange, ServerCall call) {
    this.exchange = exchange;
    this.call = call;
    exchange
        .getResponseHeaders()
        .forEach((name, values) -> headersBefore.put(name, new ArrayList<>(values)));
  }

  HttpExchange exchangeForChain() {
    // After a login, the server casts the exchange to its own class.
    if (exchange.getHttpContext().getAuthenticator() != null) {
      return exchange;
    }
    return exchange instanceof HttpsExchange
        ? new ForwardingHttpsExchange((HttpsExchange) exchange, this::close)
        : new ForwardingExchange(exchange, this::close);
  }

  void refuse() throws IOException {
    warnings.warn(answering(ServerCall.OUT_OF_TIME) + ", too late to run its handler", null);
    send(ServerCall.OUT_OF_TIME);
  }

  /** Returns false if the failure is left to the server, which hangs up. */
  boolean answerFailure(Exception failure) throws IOException {
    Optional<Integer> status = call.statusFor(failure);
    // Once an answer has begun, only the server's hanging up tells the caller that it is cut.
    if (status.isEmpty() || hasBegun()) {
      return false;
    }
    warnings.warn(answering(status.get()), failure);
    send(status.get());
    return true;
  }

  /** Sends no header of the handler's: those describe the answer that it meant to give. */
  private void send(int status) throws IOException {
    Headers headers = exchange.getResponseHeaders();
    headers.clear();
    headers.putAll(headersBefore);
    // The server hangs up if the request was not read to its end, and would not say so.
    headers.set("Connection", "close");
    DoNotRetryValues.install(exchange, call);
    exchange.sendResponseHeaders(status, NO_BODY);
    exchange.close();
  }

  /** Carries out a close that was put off, unless it would pass a cut answer off as whole. */
  void chainEnded(boolean failed) {
    boolean due;
    synchronized (this) {
      chainEnded = true;
      due = closePutOff;
    }
    if (due && !(failed && hasBegun())) {
      close();
    }
  }

  private void close() {
    if (hasBegun()) {
      exchange.close();
    } else if (!putOffClose()) {
      closeUnanswered();
    }
  }

  private synchronized boolean putOffClose() {
    closePutOff = !chainEnded;
    return closePutOff;
  }

  private void closeUnanswered() {
    Optional<Integer> status = call.statusForNoAnswer();
    try {
      if (status.isPresent()) {
        warnings.warn(answering(status.get()) + ", closed unanswered", null);
        send(status.get());
      }
    } catch (IOException callerLeft) {
      log.debug("Could not answer", callerLeft);
    } finally {
      exchange.close();
    }
  }

  private String answering(int status) {
    return "Answering " + status + " to a request with " + call.deadline();
  }

  private boolean hasBegun() {
    return exchange.getResponseCode() != NOT_ANSWERED;
  }
}
