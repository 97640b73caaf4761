package dev.patience.http.jdk;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Optional;
import javax.net.ssl.SSLSession;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A response with a body that was held at first, or with redirects that we followed. */
final class AssembledResponse<T> implements HttpResponse<T> {
  private final HttpResponse<T> head;
  private final @Nullable T body;
  private final @Nullable HttpResponse<T> previous;

  AssembledResponse(HttpResponse<T> head, @Nullable T body, @Nullable HttpResponse<T> previous) {
    this.head = head;
    this.body = body;
    this.previous = previous;
  }

  @Override
  public int statusCode() {
    return head.statusCode();
  }

  @Override
  public HttpRequest request() {
    return head.request();
  }

  @Override
  public Optional<HttpResponse<T>> previousResponse() {
    return Optional.ofNullable(previous).or(head::previousResponse);
  }

  @Override
  public HttpHeaders headers() {
    return head.headers();
  }

  @Override
  public @Nullable T body() {
    return body;
  }

  @Override
  public Optional<SSLSession> sslSession() {
    return head.sslSession();
  }

  @Override
  public URI uri() {
    return head.uri();
  }

  @Override
  public HttpClient.Version version() {
    return head.version();
  }

  @Override
  public String toString() {
    return head.toString();
  }
}
