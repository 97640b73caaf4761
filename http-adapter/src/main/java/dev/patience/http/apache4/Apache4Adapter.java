package dev.patience.http.apache4;

import dev.patience.http.BlockingAttempt;
import dev.patience.http.ClientAdapter;
import dev.patience.http.ClientPolicy;
import java.io.IOException;
import java.net.SocketTimeoutException;
import org.apache.http.Header;
import org.apache.http.HttpMessage;
import org.apache.http.client.ClientProtocolException;
import org.apache.http.client.methods.CloseableHttpResponse;
import org.apache.http.impl.execchain.RequestAbortedException;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Reads this client's responses and failures for the shared rules. */
final class Apache4Adapter extends ClientAdapter<BlockingAttempt<CloseableHttpResponse>> {
  Apache4Adapter(ClientPolicy policy) {
    super(policy);
  }

  static @Nullable String firstValue(HttpMessage message, String name) {
    Header header = message.getFirstHeader(name);
    return header == null ? null : header.getValue();
  }

  @Override
  protected int status(BlockingAttempt<CloseableHttpResponse> answered) {
    return answered.response().getStatusLine().getStatusCode();
  }

  @Override
  protected @Nullable String header(BlockingAttempt<CloseableHttpResponse> answered, String name) {
    return firstValue(answered.response(), name);
  }

  @Override
  protected void release(BlockingAttempt<CloseableHttpResponse> answered) {
    answered.disconnect();
  }

  @Override
  protected IOException newTimeout(String message) {
    return new SocketTimeoutException(message);
  }

  @Override
  protected boolean isPermanent(Throwable failure) {
    return failure instanceof RequestAbortedException || failure instanceof ClientProtocolException;
  }
}
