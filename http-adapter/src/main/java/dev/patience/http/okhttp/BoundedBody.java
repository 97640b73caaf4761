package dev.patience.http.okhttp;

import dev.patience.Alarm;
import dev.patience.http.ClientCall;
import java.io.IOException;
import java.util.Objects;
import okhttp3.Call;
import okhttp3.Response;
import okhttp3.ResponseBody;
import okio.Buffer;
import okio.ForwardingSource;
import okio.Okio;
import okio.Source;

/** A response's body, whose call is cancelled if it is still open at the deadline. */
final class BoundedBody extends ForwardingSource {
  private final ClientCall<Response> rules;
  private final CancelWatch watch;
  private final Alarm alarm;

  private BoundedBody(Source body, ClientCall<Response> rules, Call sender, CancelWatch watch) {
    super(body);
    this.rules = rules;
    this.watch = watch;
    this.alarm =
        rules
            .bodyDeadline()
            .onExpiry(
                () -> {
                  watch.close();
                  sender.cancel();
                });
  }

  static Response attach(
      Response response, ClientCall<Response> rules, Call sender, CancelWatch watch) {
    ResponseBody body = Objects.requireNonNull(response.body());
    if (body.contentLength() == 0) {
      watch.close();
      return response;
    }
    Source bounded = new BoundedBody(body.source(), rules, sender, watch);
    return response
        .newBuilder()
        .body(ResponseBody.create(Okio.buffer(bounded), body.contentType(), body.contentLength()))
        .build();
  }

  @Override
  public long read(Buffer sink, long wanted) throws IOException {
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
      super.close();
    } finally {
      finish();
    }
  }

  private void finish() {
    alarm.close();
    watch.close();
  }
}
