package dev.patience.http.apache5;

import dev.patience.http.ClientCall;
import dev.patience.http.CountedOutput;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.io.entity.HttpEntityWrapper;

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
