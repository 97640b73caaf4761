package dev.patience.http.okhttp;

import java.io.IOException;
import java.net.ProtocolException;
import java.util.List;
import okhttp3.Headers;
import okhttp3.Interceptor;
import okhttp3.Response;
import okhttp3.internal.http2.ConnectionShutdownException;
import okhttp3.internal.http2.ErrorCode;
import okhttp3.internal.http2.StreamResetException;

/**
 * Disguises what would make OkHttp resend a request, until it has passed OkHttp's retry logic.
 * {@code retryOnConnectionFailure(false)} would miss a 503, and lose the fall-back to a host's next
 * address.
 */
final class HiddenRetries {
  /** The last application interceptor, which takes the disguise off before the user's see it. */
  static final Interceptor REVEAL = HiddenRetries::reveal;

  private static final String RETRY_AFTER = "Retry-After";
  /** OkHttp reads the last value, and takes anything but digits for "never". */
  private static final String MARK = "+";

  private HiddenRetries() {}

  static Response prevent(Response response) {
    if (response.code() != 408 && response.code() != 503) {
      return response;
    }
    String wait = response.header(RETRY_AFTER);
    return response.code() == 408 || wait != null
        ? response
            .newBuilder()
            .addHeader(RETRY_AFTER, wait != null && wait.matches("\\d+") ? MARK + wait : MARK)
            .build()
        : response;
  }

  static IOException prevent(IOException failure) {
    // HTTP/2 promises that these were not processed, so OkHttp may resend even a POST.
    boolean refused =
        failure instanceof ConnectionShutdownException
            || (failure instanceof StreamResetException
                && ((StreamResetException) failure).errorCode == ErrorCode.REFUSED_STREAM);
    return refused ? failure : new Disguised(failure);
  }

  private static Response reveal(Interceptor.Chain chain) throws IOException {
    Sending sending = Sending.of(chain.call());
    if (sending != null) {
      sending.answered = false; // An interceptor may ask again, as after a login.
    }
    try {
      Response response = chain.proceed(chain.request());
      if (sending != null) {
        sending.answered = true;
      }
      return unmarked(response);
    } catch (Disguised disguised) {
      throw disguised.failure;
    }
  }

  private static Response unmarked(Response response) {
    if (response.code() != 408 && response.code() != 503) {
      return response;
    }
    List<String> waits = response.headers(RETRY_AFTER);
    if (waits.isEmpty() || !waits.get(waits.size() - 1).startsWith(MARK)) {
      return response;
    }
    Headers.Builder headers = response.headers().newBuilder().removeAll(RETRY_AFTER);
    waits
        .subList(0, waits.size() - 1)
        .forEach(wait -> headers.addUnsafeNonAscii(RETRY_AFTER, wait));
    Response network = response.networkResponse();
    return response
        .newBuilder()
        .headers(headers.build())
        .networkResponse(network == null ? null : unmarked(network))
        .build();
  }

  /** OkHttp never recovers from a ProtocolException. */
  private static final class Disguised extends ProtocolException {
    private static final long serialVersionUID = 1;
    final IOException failure;

    Disguised(IOException failure) {
      super(failure.getMessage());
      this.failure = failure;
      initCause(failure);
    }
  }
}
