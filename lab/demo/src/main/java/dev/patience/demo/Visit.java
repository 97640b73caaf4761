package dev.patience.demo;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.OptionalInt;

/** One request from a browser, which knows nothing of Patience and waits only so long. */
final class Visit {
  private static final HttpClient BROWSER =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();

  final long startedAt;
  final long leftAt = System.nanoTime();
  /** Empty if the browser gave up. */
  final OptionalInt status;

  private Visit(long startedAt, OptionalInt status) {
    this.startedAt = startedAt;
    this.status = status;
  }

  static Visit to(URI page, Duration waits) throws IOException, InterruptedException {
    HttpRequest request = HttpRequest.newBuilder(page).timeout(waits).build();
    long start = System.nanoTime();
    try {
      int status = BROWSER.send(request, BodyHandlers.discarding()).statusCode();
      return new Visit(start, OptionalInt.of(status));
    } catch (HttpTimeoutException e) {
      return new Visit(start, OptionalInt.empty());
    }
  }
}
