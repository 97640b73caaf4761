package dev.patience.http.jdk;

import dev.patience.Deadline;
import dev.patience.http.ClientAdapter;
import dev.patience.http.ClientCall;
import dev.patience.http.ClientPolicy;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpTimeoutException;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Translates the JDK's requests and responses for the shared rules. */
final class JdkAdapter extends ClientAdapter<Hop<?>> {
  JdkAdapter(ClientPolicy policy) {
    super(policy);
  }

  ClientCall<Hop<?>> newCall(Deadline deadline, HttpRequest request) {
    return newCall(
        deadline,
        request.method(),
        request.uri().getHost(),
        request.uri().getPort(),
        request.headers()::firstValue,
        request.bodyPublisher().map(body -> body.contentLength() >= 0).orElse(true));
  }

  @Override
  protected int status(Hop<?> hop) {
    return hop.status();
  }

  @Override
  protected @Nullable String header(Hop<?> hop, String name) {
    return hop.headers().firstValue(name).orElse(null);
  }

  @Override
  protected void release(Hop<?> hop) {
    hop.release();
  }

  @Override
  protected IOException newTimeout(String message) {
    return new HttpTimeoutException(message);
  }
}
