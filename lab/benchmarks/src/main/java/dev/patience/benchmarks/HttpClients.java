package dev.patience.benchmarks;

import dev.patience.http.apache4.DeadlineApache4;
import dev.patience.http.apache5.DeadlineApache5;
import dev.patience.http.jdk.DeadlineHttpClient;
import dev.patience.http.okhttp.DeadlineOkHttp;
import dev.patience.http.webclient.DeadlineWebClient;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import okhttp3.ConnectionPool;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.web.reactive.function.client.WebClient;

/**
 * What a deadline adds to a GET: each client bare, against the same client wrapped, with a fresh
 * deadline attached for each call. Calls go by host name over a pooled HTTP/1.1 connection on
 * loopback, and read the whole body.
 */
@Warmup(iterations = 10, time = 1) // Two cores take that long to compile a client.
// Which threads share a core changes from second to second, and moves OkHttp's time by half.
@Measurement(iterations = 20, time = 600, timeUnit = TimeUnit.MILLISECONDS)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, then calls the set-up.
public class HttpClients extends SideBySide {
  private static final ThreadLocal<byte[]> BUFFER =
      ThreadLocal.withInitial(() -> new byte[1 << 16]);

  /** The client, and the way to call it. */
  public enum Client {
    JDK_SEND,
    JDK_SEND_ASYNC,
    OKHTTP,
    APACHE_4,
    APACHE_5,
    WEB_CLIENT
  }

  /** The response's body: 100 bytes, or 10 MB. */
  public enum Size {
    SMALL,
    LARGE
  }

  @Param public Client client;
  @Param public Size size;

  private CannedServer server;
  private Callable<Long> bare;
  private Callable<Long> patience;

  @Setup
  public void start() throws Exception {
    int bytes = size == Size.SMALL ? 100 : 10_000_000;
    server = new CannedServer(bytes);
    URI uri = URI.create(server.url());
    bare = open(uri, /* wrapped= */ false);
    patience = underDeadline(open(uri, /* wrapped= */ true));
    if (bare.call() != bytes || patience.call() != bytes) {
      throw new IllegalStateException(client + " did not read the whole body");
    }
  }

  @TearDown
  public void stop() throws IOException {
    server.close();
  }

  @Benchmark
  public long get(Tally tally) throws Exception {
    return takeTurn(tally, bare, patience);
  }

  private Callable<Long> open(URI uri, boolean wrapped) {
    switch (client) {
      case OKHTTP:
        return okHttp(uri, wrapped);
      case APACHE_4:
        return apache4(uri, wrapped);
      case APACHE_5:
        return apache5(uri, wrapped);
      case WEB_CLIENT:
        return webClient(uri, wrapped);
      default:
        return jdk(uri, wrapped);
    }
  }

  private Callable<Long> jdk(URI uri, boolean wrapped) {
    HttpClient plain = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    HttpClient http = wrapped ? DeadlineHttpClient.wrap(plain) : plain;
    HttpRequest request = HttpRequest.newBuilder(uri).build();
    return client == Client.JDK_SEND
        ? () -> (long) http.send(request, BodyHandlers.ofByteArray()).body().length
        : () -> (long) http.sendAsync(request, BodyHandlers.ofByteArray()).get().body().length;
  }

  private Callable<Long> okHttp(URI uri, boolean wrapped) {
    OkHttpClient plain =
        new OkHttpClient.Builder()
            .connectionPool(new ConnectionPool(Jmh.CROWD, 5, TimeUnit.MINUTES))
            .build();
    OkHttpClient http = wrapped ? DeadlineOkHttp.wrap(plain) : plain;
    Request request = new Request.Builder().url(uri.toString()).build();
    return () -> {
      try (Response response = http.newCall(request).execute()) {
        return drain(Objects.requireNonNull(response.body()).byteStream());
      }
    };
  }

  private Callable<Long> apache4(URI uri, boolean wrapped) {
    var builder =
        org.apache.http.impl.client.HttpClientBuilder.create()
            .setMaxConnPerRoute(Jmh.CROWD)
            .setMaxConnTotal(Jmh.CROWD);
    var http = wrapped ? DeadlineApache4.build(builder) : builder.build();
    return () ->
        http.execute(
            new org.apache.http.client.methods.HttpGet(uri),
            response -> drain(response.getEntity().getContent()));
  }

  private Callable<Long> apache5(URI uri, boolean wrapped) {
    var builder = org.apache.hc.client5.http.impl.classic.HttpClientBuilder.create();
    builder.setConnectionManager(
        PoolingHttpClientConnectionManagerBuilder.create()
            .setMaxConnPerRoute(Jmh.CROWD)
            .setMaxConnTotal(Jmh.CROWD)
            .build());
    var http = wrapped ? DeadlineApache5.build(builder) : builder.build();
    return () ->
        http.execute(
            new org.apache.hc.client5.http.classic.methods.HttpGet(uri),
            response -> drain(response.getEntity().getContent()));
  }

  private Callable<Long> webClient(URI uri, boolean wrapped) {
    WebClient.Builder builder = WebClient.builder();
    WebClient http = (wrapped ? builder.filter(DeadlineWebClient.filter()) : builder).build();
    return () ->
        http.get()
            .uri(uri)
            .retrieve()
            .bodyToFlux(DataBuffer.class)
            .reduce(
                0L,
                (total, chunk) -> {
                  long more = total + chunk.readableByteCount();
                  DataBufferUtils.release(chunk);
                  return more;
                })
            .block();
  }

  private static long drain(InputStream body) throws IOException {
    byte[] buffer = BUFFER.get();
    long total = 0;
    for (int count = body.read(buffer); count >= 0; count = body.read(buffer)) {
      total += count;
    }
    return total;
  }
}
