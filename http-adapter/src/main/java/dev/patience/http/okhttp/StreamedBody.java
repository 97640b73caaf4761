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
    return body != null && isStream(body)
        ? request.newBuilder().method(request.method(), watched(body, sending)).build()
        : request;
  }

  private static boolean isStream(RequestBody body) throws IOException {
    if (body instanceof MultipartBody) {
      for (MultipartBody.Part part : ((MultipartBody) body).parts()) {
        if (isStream(part.body())) {
          return true;
        }
      }
      return false;
    }
    // An interceptor cannot read a duplex body.
    return !body.isDuplex() && (body.isOneShot() || body.contentLength() < 0);
  }

  /** A multipart body stays one, since interceptors look for that class. */
  private static RequestBody watched(RequestBody body, Sending sending) throws IOException {
    if (!(body instanceof MultipartBody)) {
      return isStream(body) ? new StreamedBody(body, sending) : body;
    }
    MultipartBody whole = (MultipartBody) body;
    MultipartBody.Builder copy = new MultipartBody.Builder(whole.boundary()).setType(whole.type());
    for (MultipartBody.Part part : whole.parts()) {
      copy.addPart(part.headers(), watched(part.body(), sending));
    }
    return copy.build();
  }

  @Override
  public void writeTo(BufferedSink sink) throws IOException {
    sending.attempt.tryLeave();
    sending.rules.forbidResending(); // A multipart body does not tell that a part is one-shot.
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
