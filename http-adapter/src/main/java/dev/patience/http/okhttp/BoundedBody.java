package dev.patience.http.okhttp;

import dev.patience.Alarm;
import dev.patience.http.ClientCall;
import java.io.IOException;
import java.util.Objects;
import okhttp3.Call;
import okhttp3.MediaType;
import okhttp3.RequestBody;
import okhttp3.Response;
import okhttp3.ResponseBody;
import okio.Buffer;
import okio.BufferedSource;
import okio.ForwardingSource;
import okio.Okio;
import okio.Source;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A response's body, which is cut if it is still open at the deadline. */
final class BoundedBody extends ForwardingSource {
  private final ClientCall<Response> rules;
  private final CancelWatch watch;
  private final Call sender;
  private final Alarm alarm;

  // Written under this lock.
  private volatile boolean touched;
  private boolean cutUntouched;

  private BoundedBody(Source body, ClientCall<Response> rules, Call sender, CancelWatch watch) {
    super(body);
    this.rules = rules;
    this.watch = watch;
    this.sender = sender;
    this.alarm = rules.bodyDeadline().onExpiry(this::cut);
  }

  static Response attach(
      Response response, ClientCall<Response> rules, Call sender, CancelWatch watch) {
    ResponseBody body = Objects.requireNonNull(response.body());
    if (body.contentLength() == 0) {
      watch.close();
      return response;
    }
    Source bounded = new BoundedBody(body.source(), rules, sender, watch);
    return response.newBuilder().body(new Replaced(body, Okio.buffer(bounded))).build();
  }

  @Override
  public long read(Buffer sink, long wanted) throws IOException {
    if (!touched && !touch()) {
      throw rules.bodyTimeout();
    }
    try {
      long count = super.read(sink, wanted);
      if (count < 0) {
        finish();
      }
      return count;
    } catch (IOException failure) {
      throw rules.bodyDeadline().isExpired() ? rules.bodyTimeout() : rules.bodyFailure(failure);
    }
  }

  @Override
  public void close() throws IOException {
    try {
      if (touched || touch()) {
        super.close();
      }
    } finally {
      finish();
    }
  }

  /** Returns false if the body was closed at the deadline, before the caller came to it. */
  private synchronized boolean touch() {
    touched = !cutUntouched;
    return touched;
  }

  private synchronized boolean cutIfUntouched() {
    cutUntouched = !touched;
    return cutUntouched;
  }

  /**
   * Until the caller touches the body, OkHttp may not have returned the response, and a cancel
   * would replace it with a bare "Canceled".
   */
  private void cut() {
    watch.close();
    RequestBody upload = sender.request().body();
    // Closing the response would leave a duplex request's half of the stream open.
    if ((upload != null && upload.isDuplex()) || !cutIfUntouched()) {
      sender.cancel();
      return;
    }
    try {
      delegate().close();
    } catch (IOException failure) {
      sender.cancel();
    }
  }

  private void finish() {
    alarm.close();
    watch.close();
  }

  /** Unlike {@code ResponseBody.create}, this parses the content type only on demand. */
  private static final class Replaced extends ResponseBody {
    private final ResponseBody body;
    private final BufferedSource source;

    Replaced(ResponseBody body, BufferedSource source) {
      this.body = body;
      this.source = source;
    }

    @Override
    public @Nullable MediaType contentType() {
      return body.contentType();
    }

    @Override
    public long contentLength() {
      return body.contentLength();
    }

    @Override
    public BufferedSource source() {
      return source;
    }
  }
}
