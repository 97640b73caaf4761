package dev.patience.http.okhttp;

import dev.patience.Budgeted;
import dev.patience.WorstCase;
import dev.patience.http.ClientPolicy;
import java.util.Map;
import java.util.Optional;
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
        client, adapterOf(client).orElseGet(() -> new OkHttpAdapter(ClientPolicy.defaults())));
  }

  /**
   * Returns a client with the same settings and dispatcher. This policy replaces that of an earlier
   * wrap.
   */
  public static OkHttpClient wrap(OkHttpClient client, ClientPolicy policy) {
    return install(client, new OkHttpAdapter(policy));
  }

  /** Describes a client for an audit. One that is not wrapped is unknown. */
  public static Budgeted budgeted(OkHttpClient client) {
    Map<String, Long> own =
        Map.of(
            "callTimeout", (long) client.callTimeoutMillis(),
            "connectTimeout", (long) client.connectTimeoutMillis(),
            "readTimeout", (long) client.readTimeoutMillis(),
            "writeTimeout", (long) client.writeTimeoutMillis());
    return adapterOf(client)
        .map(adapter -> adapter.worstCase(own))
        .orElse(WorstCase.unknown("a client that DeadlineOkHttp did not wrap"));
  }

  private static Optional<OkHttpAdapter> adapterOf(OkHttpClient client) {
    return client.interceptors().stream()
        .filter(OkHttpAdapter.class::isInstance)
        .map(OkHttpAdapter.class::cast)
        .findFirst();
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
        .eventListenerFactory(Origin.noting(client.eventListenerFactory()))
        .build();
  }
}
