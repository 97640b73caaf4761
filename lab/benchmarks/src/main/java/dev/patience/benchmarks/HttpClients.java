package dev.patience.benchmarks;

import dev.patience.Deadline;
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
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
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
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(
    value = 3,
    jvmArgsAppend = {"-Xms1g", "-Xmx1g"})
@Warmup(iterations = 8, time = 1)
@Measurement(iterations = 5, time = 1)
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, then calls the set-up.
public class HttpClients {
  private static final Duration LIMIT = Duration.ofSeconds(30);

  /** The client, and the way to call it. */
  public enum Client {
    JDK_SEND,
    JDK_SEND_ASYNC,
    OKHTTP,
    APACHE_4,
    APACHE_5,
    WEB_CLIENT
  }

  @Param({"100", "10000000"})
  public int bodyBytes;

  @Param public Client client;

  @Param({"false", "true"})
  public boolean wrapped;

  private final byte[] buffer = new byte[1 << 16];
  private CannedServer server;
  private Callable<Long> call;

  @Setup
  public void start() throws Exception {
    server = new CannedServer(bodyBytes);
    call = open(URI.create(server.url()));
    if (get() != bodyBytes) {
      throw new IllegalStateException(client + " did not read the whole body");
    }
  }

  @TearDown
  public void stop() throws IOException {
    server.close();
  }

  @Benchmark
  public long get() throws Exception {
    if (!wrapped) {
      return call.call();
    }
    try (Deadline.Scope scope = Deadline.after(LIMIT).attach()) {
      return call.call();
    }
  }

  private Callable<Long> open(URI uri) {
    switch (client) {
      case OKHTTP:
        return okHttp(uri);
      case APACHE_4:
        return apache4(uri);
      case APACHE_5:
        return apache5(uri);
      case WEB_CLIENT:
        return webClient(uri);
      default:
        return jdk(uri);
    }
  }

  private Callable<Long> jdk(URI uri) {
    HttpClient bare = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    HttpClient http = wrapped ? DeadlineHttpClient.wrap(bare) : bare;
    HttpRequest request = HttpRequest.newBuilder(uri).build();
    return client == Client.JDK_SEND
        ? () -> (long) http.send(request, BodyHandlers.ofByteArray()).body().length
        : () -> (long) http.sendAsync(request, BodyHandlers.ofByteArray()).get().body().length;
  }

  private Callable<Long> okHttp(URI uri) {
    OkHttpClient http = wrapped ? DeadlineOkHttp.wrap(new OkHttpClient()) : new OkHttpClient();
    Request request = new Request.Builder().url(uri.toString()).build();
    return () -> {
      try (Response response = http.newCall(request).execute()) {
        return drain(Objects.requireNonNull(response.body()).byteStream());
      }
    };
  }

  private Callable<Long> apache4(URI uri) {
    var builder = org.apache.http.impl.client.HttpClientBuilder.create();
    var http = wrapped ? DeadlineApache4.build(builder) : builder.build();
    return () ->
        http.execute(
            new org.apache.http.client.methods.HttpGet(uri),
            response -> drain(response.getEntity().getContent()));
  }

  private Callable<Long> apache5(URI uri) {
    var builder = org.apache.hc.client5.http.impl.classic.HttpClientBuilder.create();
    var http = wrapped ? DeadlineApache5.build(builder) : builder.build();
    return () ->
        http.execute(
            new org.apache.hc.client5.http.classic.methods.HttpGet(uri),
            response -> drain(response.getEntity().getContent()));
  }

  private Callable<Long> webClient(URI uri) {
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

  private long drain(InputStream body) throws IOException {
    long total = 0;
    for (int count = body.read(buffer); count >= 0; count = body.read(buffer)) {
      total += count;
    }
    return total;
  }
}
