package dev.patience.http.apache5;

import dev.patience.http.BlockingAttempt;
import dev.patience.http.ClientAdapter;
import dev.patience.http.ClientPolicy;
import java.io.IOException;
import java.net.SocketTimeoutException;
import org.apache.hc.client5.http.impl.classic.RequestFailedException;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpMessage;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Reads this client's responses and failures for the shared rules. */
final class Apache5Adapter extends ClientAdapter<BlockingAttempt<ClassicHttpResponse>> {
  Apache5Adapter(ClientPolicy policy) {
    super(policy);
  }

  static @Nullable String firstValue(HttpMessage message, String name) {
    Header header = message.getFirstHeader(name);
    return header == null ? null : header.getValue();
  }

  @Override
  protected int status(BlockingAttempt<ClassicHttpResponse> answered) {
    return answered.response().getCode();
  }

  @Override
  protected @Nullable String header(BlockingAttempt<ClassicHttpResponse> answered, String name) {
    return firstValue(answered.response(), name);
  }

  @Override
  protected void release(BlockingAttempt<ClassicHttpResponse> answered) {
    answered.disconnect();
  }

  @Override
  protected IOException newTimeout(String message) {
    return new SocketTimeoutException(message);
  }

  @Override
  protected boolean isPermanent(Throwable failure) {
    return failure instanceof RequestFailedException;
  }
}
