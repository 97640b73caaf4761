package dev.patience.http.apache4;

import dev.patience.http.BlockingBody;
import java.io.IOException;
import org.apache.http.client.methods.CloseableHttpResponse;
import org.apache.http.impl.EnglishReasonPhraseCatalog;
import org.apache.http.message.BasicHttpResponse;

/** A response whose body ends at the deadline, and whose timer goes when it is closed. */
final class BoundedResponse extends BasicHttpResponse implements CloseableHttpResponse {
  private final CloseableHttpResponse response;
  private final BlockingBody body;

  BoundedResponse(CloseableHttpResponse response, BlockingBody body) {
    super(response.getStatusLine(), EnglishReasonPhraseCatalog.INSTANCE, response.getLocale());
    this.response = response;
    this.body = body;
    setHeaders(response.getAllHeaders());
    setEntity(new BoundedEntity(response.getEntity(), body));
  }

  @Override
  public void close() throws IOException {
    body.discard(response);
  }
}
