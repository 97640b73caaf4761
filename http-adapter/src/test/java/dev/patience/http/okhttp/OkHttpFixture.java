package dev.patience.http.okhttp;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.patience.Deadline;
import dev.patience.Retrier;
import dev.patience.http.ClientPolicy;
import dev.patience.http.RawServer;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import okhttp3.Call;
import okhttp3.OkHttpClient;
import okhttp3.Request;

/** The clients and servers that OkHttp's own tests share. */
abstract class OkHttpFixture {
  static final String HEADER = "Request-Timeout-Ms";
  static final Duration SHORT = ofMillis(1500);
  static final Duration AMPLE = ofSeconds(100);
  static final List<InetAddress> LOOPBACK = List.of(InetAddress.getLoopbackAddress());

  static Retrier.Builder retries() {
    return Retrier.builder("test").backoff(ofMillis(1), 1);
  }

  static OkHttpClient wrap(OkHttpClient.Builder builder, Retrier.Builder retries) {
    return DeadlineOkHttp.wrap(builder.build(), ClientPolicy.defaults().retrier(retries.build()));
  }

  static OkHttpClient wrapped() {
    return wrap(new OkHttpClient.Builder(), retries());
  }

  /** With an attempt timeout, clones of the call make the attempts. */
  static OkHttpClient wrapped(boolean attemptTimeout) {
    return attemptTimeout
        ? wrap(new OkHttpClient.Builder(), retries().attemptTimeout(ofSeconds(50)))
        : wrapped();
  }

  static Request.Builder to(RawServer server) {
    return new Request.Builder().url(server.url());
  }

  static Request.Builder byName(RawServer server) {
    return new Request.Builder().url("http://service.test:" + server.port());
  }

  static Call newCall(Duration budget, OkHttpClient client, Request.Builder request) {
    try (Deadline.Scope scope = Deadline.after(budget).attach()) {
      return client.newCall(request.build());
    }
  }

  static String text(OkHttpClient client, Request.Builder request) throws IOException {
    return newCall(AMPLE, client, request).execute().body().string();
  }

  /** Answers so that the client is left in that phase for a long time. */
  static RawServer stallingIn(String phase) throws IOException {
    String start =
        Map.of(
                "headers",
                "",
                "body",
                RawServer.head(200, 9),
                "wait",
                RawServer.head(503, 0, "Retry-After: 29"))
            .get(phase);
    return RawServer.onRequest(
        request -> {
          request.peer.write(start);
          request.peer.hang();
        });
  }
}
