package dev.patience.http.okhttp;

import java.io.IOException;
import okhttp3.MediaType;
import okhttp3.MultipartBody;
import okhttp3.Request;
import okhttp3.RequestBody;
import okio.BufferedSink;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * A request's body that may be readable only once. An interceptor can read it before there is a
 * connection, say to sign it, and would find it empty in the next attempt.
 */
final class StreamedBody extends RequestBody {
  private final RequestBody body;
  private final Sending sending;

  private StreamedBody(RequestBody body, Sending sending) {
    this.body = body;
    this.sending = sending;
  }

  /** Returns the request, which counts as having left once such a body has been read. */
  static Request watch(Request request, Sending sending) throws IOException {
    RequestBody body = request.body();
    // Interceptors look for a multipart body by its class, and cannot read a duplex one.
    if (body == null || body instanceof MultipartBody || body.isDuplex()) {
      return request;
    }
    return body.isOneShot() || body.contentLength() < 0
        ? request.newBuilder().method(request.method(), new StreamedBody(body, sending)).build()
        : request;
  }

  @Override
  public void writeTo(BufferedSink sink) throws IOException {
    sending.attempt.tryLeave();
    sending.underWay = true;
    body.writeTo(sink);
  }

  @Override
  public @Nullable MediaType contentType() {
    return body.contentType();
  }

  @Override
  public long contentLength() throws IOException {
    return body.contentLength();
  }

  @Override
  public boolean isOneShot() {
    return body.isOneShot();
  }
}
