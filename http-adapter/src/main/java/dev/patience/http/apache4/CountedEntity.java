package dev.patience.http.apache4;

import dev.patience.http.ClientCall;
import dev.patience.http.CountedOutput;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.http.HttpEntity;
import org.apache.http.entity.HttpEntityWrapper;

/** A request's body that fails if it comes up short. */
final class CountedEntity extends HttpEntityWrapper {
  private final ClientCall<?> call;

  CountedEntity(HttpEntity entity, ClientCall<?> call) {
    super(entity);
    this.call = call;
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    CountedOutput.send(super::writeTo, getContentLength(), out, call);
  }
}
