package dev.patience.http.okhttp;

import dev.patience.http.ClientPolicy;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;

/**
 * Makes an OkHttp client obey deadlines, and retry within them.
 *
 * <p>A call runs under the earliest of the deadlines that are current at {@code newCall} and at
 * {@code execute}, and the request's {@code tag(Deadline.class, deadline)}. Running out of time
 * throws {@code SocketTimeoutException}.
 */
public final class DeadlineOkHttp {
  private DeadlineOkHttp() {}

  /** Wraps with the default policy. A client that is wrapped already keeps its own. */
  public static OkHttpClient wrap(OkHttpClient client) {
    return install(
        client,
        client.interceptors().stream()
            .filter(OkHttpAdapter.class::isInstance)
            .findFirst()
            .orElseGet(() -> new OkHttpAdapter(ClientPolicy.defaults())));
  }

  /**
   * Returns a client with the same settings and dispatcher. This policy replaces that of an earlier
   * wrap.
   */
  public static OkHttpClient wrap(OkHttpClient client, ClientPolicy policy) {
    return install(client, new OkHttpAdapter(policy));
  }

  private static OkHttpClient install(OkHttpClient client, Interceptor adapter) {
    OkHttpClient.Builder builder = client.newBuilder();
    builder
        .interceptors()
        .removeIf(each -> each instanceof OkHttpAdapter || each == HiddenRetries.REVEAL);
    builder.interceptors().add(0, adapter);
    builder.interceptors().add(HiddenRetries.REVEAL);
    builder.networkInterceptors().removeIf(NetworkHop.class::isInstance);
    builder.networkInterceptors().add(0, new NetworkHop());
    return builder
        .dns(BoundedDns.around(client.dns()))
        .eventListenerFactory(CallerDeadlines.around(client.eventListenerFactory()))
        .build();
  }
}
