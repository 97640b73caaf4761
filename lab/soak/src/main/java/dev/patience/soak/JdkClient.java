package dev.patience.soak;

import dev.patience.http.jdk.DeadlineHttpClient;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The JDK's client, with {@code send} or {@code sendAsync}. */
final class JdkClient implements Client {
  private final HttpClient client =
      DeadlineHttpClient.wrap(
          HttpClient.newBuilder()
              .version(HttpClient.Version.HTTP_1_1)
              .executor(Service.shortLivedThreads())
              .build());
  private final boolean async;

  JdkClient(boolean async) {
    this.async = async;
  }

  @Override
  public void send(URI uri, byte @Nullable [] body, Reader reader)
      throws IOException, InterruptedException {
    HttpRequest.Builder request = HttpRequest.newBuilder(uri);
    if (body != null) {
      request.POST(BodyPublishers.ofByteArray(body));
    }
    HttpResponse<InputStream> response =
        async
            ? sendAsync(request.build())
            : client.send(request.build(), BodyHandlers.ofInputStream());
    try (InputStream stream = response.body()) {
      reader.read(response.statusCode(), stream);
    }
  }

  private HttpResponse<InputStream> sendAsync(HttpRequest request)
      throws IOException, InterruptedException {
    CompletableFuture<HttpResponse<InputStream>> response =
        client.sendAsync(request, BodyHandlers.ofInputStream());
    try {
      return response.get();
    } catch (InterruptedException e) {
      if (!response.cancel(true) && !response.isCompletedExceptionally()) {
        response.join().body().close();
      }
      throw e;
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IOException) {
        throw (IOException) e.getCause();
      }
      throw new IllegalStateException(e);
    }
  }

  /** Its pool is out of reach, but drops a connection when the other end does. */
  @Override
  public int closeIdle() {
    return 0;
  }
}
