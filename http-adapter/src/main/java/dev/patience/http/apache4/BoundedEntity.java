package dev.patience.http.apache4;

import dev.patience.http.BlockingBody;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.http.HttpEntity;
import org.apache.http.entity.HttpEntityWrapper;

/** A response's body that ends at the deadline. */
final class BoundedEntity extends HttpEntityWrapper {
  private final BlockingBody body;

  BoundedEntity(HttpEntity entity, BlockingBody body) {
    super(entity);
    this.body = body;
  }

  @Override
  public InputStream getContent() throws IOException {
    return body.bound(super.getContent());
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    body.copy(super.getContent(), out);
  }
}
