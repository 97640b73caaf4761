package dev.patience.http.apache5;

import dev.patience.Budgeted;
import dev.patience.Deadline;
import dev.patience.WorstCase;
import dev.patience.http.ClientPolicy;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import org.apache.hc.client5.http.classic.HttpClient;
import org.apache.hc.client5.http.config.Configurable;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClientBuilder;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.util.Timeout;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Builds an Apache HttpClient 5 whose calls end at the deadline, with a {@link
 * java.net.SocketTimeoutException}, and are retried while there is time.
 */
public final class DeadlineApache5 {
  private static final String DEADLINE = Deadline.class.getName();

  /** A client does not give its interceptors away. */
  private static final Map<HttpClient, Budgeted> BUILT =
      Collections.synchronizedMap(new WeakHashMap<>());

  private DeadlineApache5() {}

  /** Builds the client with {@link ClientPolicy#defaults}. */
  public static CloseableHttpClient build(HttpClientBuilder builder) {
    return build(builder, ClientPolicy.defaults());
  }

  /** Builds the client. This changes the builder: the policy's retries replace its own. */
  public static CloseableHttpClient build(HttpClientBuilder builder, ClientPolicy policy) {
    Apache5Adapter adapter = new Apache5Adapter(policy);
    CloseableHttpClient client =
        builder
            .disableAutomaticRetries()
            .addExecInterceptorFirst("patience", new RetryingExec(adapter))
            .build();
    BUILT.put(client, adapter.worstCase(ownTimeouts(client)));
    return client;
  }

  /** Returns the context, whose calls now end by this deadline as well as the current one. */
  public static <C extends HttpContext> C withDeadline(C context, Deadline deadline) {
    context.setAttribute(DEADLINE, Objects.requireNonNull(deadline, "deadline"));
    return context;
  }

  /** Describes a client for an audit. One that was not built here is unknown. */
  public static Budgeted budgeted(HttpClient client) {
    return BUILT.getOrDefault(
        client, WorstCase.unknown("a client that DeadlineApache5 did not build"));
  }

  private static Map<String, Long> ownTimeouts(CloseableHttpClient client) {
    RequestConfig own = client instanceof Configurable ? ((Configurable) client).getConfig() : null;
    return own == null
        ? Map.of()
        : Map.of(
            "connectionRequestTimeout", millis(own.getConnectionRequestTimeout()),
            "connectTimeout", millis(own.getConnectTimeout()),
            "responseTimeout", millis(own.getResponseTimeout()));
  }

  private static long millis(@Nullable Timeout timeout) {
    return timeout == null ? 0 : timeout.toMilliseconds();
  }

  static Deadline deadlineOf(HttpContext context) {
    Object deadline = context.getAttribute(DEADLINE);
    return deadline == null ? Deadline.none() : (Deadline) deadline;
  }
}
