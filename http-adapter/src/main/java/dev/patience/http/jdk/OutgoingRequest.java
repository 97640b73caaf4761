package dev.patience.http.jdk;

import dev.patience.http.ClientAttempt;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;

/** The user's request as one attempt sends it. Java 11 has no builder that copies a request. */
final class OutgoingRequest extends HttpRequest {
  private final HttpRequest original;
  private final Optional<Duration> timeout;
  private final Optional<BodyPublisher> body;
  private HttpHeaders headers;

  private OutgoingRequest(
      HttpRequest original, Optional<Duration> timeout, Optional<BodyPublisher> body) {
    this.original = original;
    this.timeout = timeout;
    this.body = body;
    this.headers = original.headers();
  }

  static HttpRequest forAttempt(HttpRequest request, ClientAttempt attempt, Exchange<?> exchange) {
    // With no body to watch, we cannot see the request leave. Such a GET or DELETE may be resent.
    if (request.bodyPublisher().isEmpty() && !attempt.tryLeave()) {
      throw new CancellationException("The caller has left");
    }
    OutgoingRequest outgoing =
        new OutgoingRequest(
            request,
            exchange.transport.timeout(request, attempt.deadline()),
            request.bodyPublisher().map(body -> new WatchedBody(body, attempt, exchange.call)));
    attempt.stamp(request.uri().getHost(), outgoing::setHeader, outgoing::removeHeader);
    return outgoing;
  }

  private void removeHeader(String name) {
    if (headers.firstValue(name).isPresent()) {
      headers = HttpHeaders.of(headers.map(), (other, anyValue) -> !other.equalsIgnoreCase(name));
    }
  }

  private void setHeader(String name, String value) {
    Map<String, List<String>> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    all.putAll(headers.map());
    all.put(name, List.of(value));
    headers = HttpHeaders.of(all, (anyName, anyValue) -> true);
  }

  @Override
  public Optional<BodyPublisher> bodyPublisher() {
    return body;
  }

  @Override
  public String method() {
    return original.method();
  }

  @Override
  public Optional<Duration> timeout() {
    return timeout;
  }

  @Override
  public boolean expectContinue() {
    return original.expectContinue();
  }

  @Override
  public URI uri() {
    return original.uri();
  }

  @Override
  public Optional<HttpClient.Version> version() {
    return original.version();
  }

  @Override
  public HttpHeaders headers() {
    return headers;
  }

  @Override
  public String toString() {
    return original.toString();
  }
}
