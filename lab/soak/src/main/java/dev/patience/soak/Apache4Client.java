package dev.patience.soak;

import dev.patience.http.apache4.DeadlineApache4;
import java.io.IOException;
import java.net.URI;
import java.util.concurrent.TimeUnit;
import org.apache.http.client.methods.CloseableHttpResponse;
import org.apache.http.client.methods.RequestBuilder;
import org.apache.http.entity.ByteArrayEntity;
import org.apache.http.impl.client.CloseableHttpClient;
import org.apache.http.impl.client.HttpClients;
import org.apache.http.impl.conn.PoolingHttpClientConnectionManager;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Apache HttpClient 4, whose pool has two connections for a host. */
final class Apache4Client implements Client {
  private final PoolingHttpClientConnectionManager pool = new PoolingHttpClientConnectionManager();
  private final CloseableHttpClient client =
      DeadlineApache4.build(HttpClients.custom().setConnectionManager(pool));

  @Override
  public void send(URI uri, byte @Nullable [] body, Reader reader) throws IOException {
    RequestBuilder request =
        body == null
            ? RequestBuilder.get(uri)
            : RequestBuilder.post(uri).setEntity(new ByteArrayEntity(body));
    try (CloseableHttpResponse response = client.execute(request.build())) {
      reader.read(response.getStatusLine().getStatusCode(), response.getEntity().getContent());
    }
  }

  @Override
  public int closeIdle() {
    pool.closeIdleConnections(0, TimeUnit.SECONDS);
    return pool.getTotalStats().getLeased();
  }
}
