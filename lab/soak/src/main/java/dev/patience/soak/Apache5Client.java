package dev.patience.soak;

import dev.patience.http.apache5.DeadlineApache5;
import java.io.IOException;
import java.net.URI;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.CloseableHttpResponse;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManager;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.util.TimeValue;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Apache HttpClient 5, with a pool as small as version 4's, so that callers wait for it. */
final class Apache5Client implements Client {
  private final PoolingHttpClientConnectionManager pool = new PoolingHttpClientConnectionManager();
  private final CloseableHttpClient client;

  Apache5Client() {
    pool.setDefaultMaxPerRoute(2);
    client = DeadlineApache5.build(HttpClients.custom().setConnectionManager(pool));
  }

  @Override
  public void send(URI uri, byte @Nullable [] body, Reader reader) throws IOException {
    HttpUriRequestBase request = new HttpUriRequestBase(body == null ? "GET" : "POST", uri);
    if (body != null) {
      request.setEntity(new ByteArrayEntity(body, ContentType.APPLICATION_OCTET_STREAM));
    }
    try (CloseableHttpResponse response = client.execute(request)) {
      reader.read(response.getCode(), response.getEntity().getContent());
    }
  }

  @Override
  public int closeIdle() {
    pool.closeIdle(TimeValue.ZERO_MILLISECONDS);
    return pool.getTotalStats().getLeased();
  }
}
