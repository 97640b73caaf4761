package dev.patience.soak;

import dev.patience.http.okhttp.DeadlineOkHttp;
import java.io.IOException;
import java.net.URI;
import java.util.Objects;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.checkerframework.checker.nullness.qual.Nullable;

/** OkHttp. */
final class OkClient implements Client {
  private final OkHttpClient client = DeadlineOkHttp.wrap(new OkHttpClient());

  @Override
  public void send(URI uri, byte @Nullable [] body, Reader reader) throws IOException {
    Request.Builder request = new Request.Builder().url(uri.toString());
    if (body != null) {
      request.post(RequestBody.create(body));
    }
    try (Response response = client.newCall(request.build()).execute()) {
      reader.read(response.code(), Objects.requireNonNull(response.body()).byteStream());
    }
  }

  @Override
  public int closeIdle() {
    client.connectionPool().evictAll();
    return client.connectionPool().connectionCount();
  }
}
